package dq.load.json;

import com.fasterxml.jackson.core.JsonParser;
import dq.Json;
import dq.io.Bytes;
import dq.load.schema.Field;
import dq.load.schema.Fields;
import dq.load.spool.RowBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A template for flat JSON records: the bytes between the values of a record that the parser has accepted. Records
 * mostly repeat their neighbours' names, order and spacing. Such a record is read by comparing those bytes and noting
 * where its plain values are, which is several times faster than parsing. The parser reads all others. Not thread-safe.
 */
final class JsonShape {
    private final Field[] members;

    /** The bytes before each value, and those after the last value. */
    private final byte[][] gaps;

    private long firstId = Long.MAX_VALUE;

    private JsonShape(List<Field> members, List<byte[]> gaps) {
        this.members = members.toArray(Field[]::new);
        this.gaps = gaps.stream().map(Bytes::padded).toArray(byte[][]::new);
    }

    /**
     * Returns the shape of a well-formed record. Returns null if the record is nested or repeats a name, or if the job
     * needs paths inside its values or the list of its field names.
     */
    static @Nullable JsonShape of(Fields fields, byte[] bytes, int start, int end) throws IOException {
        Set<Field> members = new LinkedHashSet<>();
        List<byte[]> gaps = new ArrayList<>();
        int gap = start;
        try (JsonParser json = Json.FACTORY.createParser(bytes, start, end - start)) {
            json.nextToken();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                Field field = fields.member(fields.root, name);
                if (!json.nextToken().isScalarValue() || !field.tails.isEmpty() || !members.add(field)) {
                    return null;
                }
                int value = start + (int) json.currentTokenLocation().getByteOffset();
                gaps.add(Arrays.copyOfRange(bytes, gap, value));
                json.finishToken();
                gap = bytes[value] == '"'
                        ? start + (int) json.currentLocation().getByteOffset()
                        : value + json.getTextLength();
            }
        }
        gaps.add(Arrays.copyOfRange(bytes, gap, end));
        return fields.namesSlot == Field.NO_SLOT ? new JsonShape(List.copyOf(members), gaps) : null;
    }

    /**
     * Appends the values of records to the columns of a buffer that wraps their bytes, up to the first record that lacks
     * this shape. Returns how many records that is. Their rows are not yet committed.
     *
     * @param at where each record starts; it is overwritten
     * @param ends where each record ends, which must be at a line break
     */
    int read(byte[] bytes, int[] at, int[] ends, int records, RowBuffer rows) {
        rows.dropUncommitted();
        int count = records;
        for (int i = 0; i < members.length; i++) {
            count = skipGap(gaps[i], bytes, at, ends, count);
            int slot = members[i].slot;
            count = JsonScanner.readValues(
                    bytes, at, count, slot == Field.NO_SLOT ? null : rows.column(slot), rows.rows());
        }
        count = skipGap(gaps[members.length], bytes, at, ends, count);
        int early = Arrays.mismatch(at, 0, count, ends, 0, count);
        count = early < 0 ? count : early;
        rows.dropFrom(rows.rows() + count);
        return count;
    }

    /** Notes that the record with this id has the shape's fields. */
    void seen(long id) {
        if (id < firstId) {
            firstId = id;
            for (int i = 0; i < members.length; i++) {
                members[i].seen(id, i);
            }
        }
    }

    /** Moves each record past a gap, eight bytes at a time. Returns the number of records before the first that lacks it. */
    private static int skipGap(byte[] gap, byte[] bytes, int[] at, int[] ends, int records) {
        int count = records;
        for (int from = 0; from < gap.length - Bytes.SLACK; from += Long.BYTES) {
            count = JsonScanner.skipWord(
                    Bytes.word(gap, from),
                    Math.min(Long.BYTES, gap.length - Bytes.SLACK - from),
                    bytes,
                    at,
                    ends,
                    count);
        }
        return count;
    }
}
