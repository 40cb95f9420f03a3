package dq.load.json;

import static java.nio.charset.StandardCharsets.UTF_8;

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
 * mostly repeat their neighbours' names, order and spacing. Such a record is read by comparing those bytes and copying
 * its plain values, which is several times faster than parsing. The parser reads all others. Not thread-safe.
 */
final class JsonShape {
    private static final int NO_MATCH = -1;

    private static final byte[] NULL = padded("null".getBytes(UTF_8));
    private static final byte[] TRUE = padded("true".getBytes(UTF_8));
    private static final byte[] FALSE = padded("false".getBytes(UTF_8));

    private final Field[] members;

    /** The bytes before each value, and those after the last value. */
    private final byte[][] gaps;

    private long firstId = Long.MAX_VALUE;

    private JsonShape(List<Field> members, List<byte[]> gaps) {
        this.members = members.toArray(Field[]::new);
        this.gaps = gaps.stream().map(JsonShape::padded).toArray(byte[][]::new);
    }

    private static byte[] padded(byte[] bytes) {
        return Arrays.copyOf(bytes, bytes.length + Bytes.SLACK);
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

    /** Begins a row with the record's values if it has this shape. It must be UTF-8 in a {@link RecordBlock}. */
    boolean read(byte[] bytes, int start, int end, long id, RowBuffer row) {
        row.begin();
        int at = start;
        for (int i = 0; i < members.length && at != NO_MATCH; i++) {
            at = after(gaps[i], bytes, at, end);
            at = at == NO_MATCH ? NO_MATCH : value(members[i].slot, bytes, at, end, row);
        }
        if (at == NO_MATCH || after(gaps[members.length], bytes, at, end) != end) {
            return false;
        }
        if (id < firstId) {
            firstId = id;
            for (int i = 0; i < members.length; i++) {
                members[i].seen(id, i);
            }
        }
        return true;
    }

    private static int after(byte[] expected, byte[] bytes, int at, int end) {
        int length = expected.length - Bytes.SLACK;
        return end - at >= length && Bytes.startsWith(bytes, at, expected, length) ? at + length : NO_MATCH;
    }

    /** Puts a value into the row, and returns where it ends. */
    private static int value(int slot, byte[] bytes, int start, int end, RowBuffer row) {
        byte first = bytes[start];
        if (first == 'n') {
            return after(NULL, bytes, start, end);
        }
        int quote = first == '"' ? 1 : 0;
        int stop = first == '"'
                ? string(bytes, start)
                : first > '9' ? after(first == 't' ? TRUE : FALSE, bytes, start, end) : number(bytes, start);
        if (stop != NO_MATCH && slot != Field.NO_SLOT) {
            row.put(slot, bytes, start + quote, stop - quote);
        }
        return stop;
    }

    /** Returns the end of a string, or {@code NO_MATCH} if it has an escape or a control character. */
    private static int string(byte[] bytes, int start) {
        int at = Bytes.skipPlainText(bytes, start + 1);
        return bytes[at] == '"' ? at + 1 : NO_MATCH;
    }

    /** Returns the end of a number that needs no normalizing. An exponent after it then fails to match the next gap. */
    private static int number(byte[] bytes, int start) {
        int whole = bytes[start] == '-' ? start + 1 : start;
        int point = Bytes.skipDigits(bytes, whole, bytes.length);
        if (point == whole || (bytes[whole] == '0' && point > whole + 1)) {
            return NO_MATCH;
        }
        if (bytes[point] != '.') {
            return point;
        }
        int end = Bytes.skipDigits(bytes, point + 1, bytes.length);
        boolean shortest = bytes[end - 1] != '0' || (end == point + 2 && (whole == start || bytes[whole] != '0'));
        return end > point + 1 && shortest ? end : NO_MATCH;
    }
}
