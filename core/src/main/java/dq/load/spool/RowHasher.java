package dq.load.spool;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;
import dq.io.Bytes;
import dq.load.schema.Fields;
import java.util.Arrays;
import java.util.List;

/**
 * Computes the 128-bit hash of a row's texts that {@link Table#HASHES} describes. It covers each text with its length,
 * and a hash of the paths of the fields that have a text. It does not depend on the order of the fields in the record. Not thread-safe.
 */
final class RowHasher {
    private static final Hasher128 XXH3 = Hashing.xxh3_128();

    private final Fields fields;
    private final RowBuffer row;
    private byte[] joined = new byte[1 << 10];
    private List<Fields.Hashed> hashed = List.of();
    private ColumnBuffer[] columns = {};
    private HashValue128[] paths = {};

    RowHasher(Fields fields, RowBuffer row) {
        this.fields = fields;
        this.row = row;
    }

    /** Puts the hash into the row that is being built, unless the source has too few fields to repay it. */
    void hash() {
        if (hashed.size() != fields.hashed().size()) {
            hashed = fields.hashed();
            columns = hashed.stream().map(field -> row.column(field.slot())).toArray(ColumnBuffer[]::new);
            paths = hashed.stream().map(Fields.Hashed::pathHash).toArray(HashValue128[]::new);
        }
        if (columns.length == 0) {
            return;
        }
        // The paths' hashes are combined into one, because XXH3 is twice as fast on up to 240 bytes.
        int size = 2 * Long.BYTES;
        long high = 0;
        long low = 0;
        for (int i = 0; i < columns.length; i++) {
            ColumnBuffer column = columns[i];
            int index = column.indexOf(row.rows());
            if (index >= 0) {
                int start = column.start(index);
                int length = column.end(index) - start;
                int end = size + Integer.BYTES + length;
                if (end + Bytes.SLACK > joined.length) {
                    joined = Arrays.copyOf(joined, 2 * end + Bytes.SLACK);
                }
                high ^= paths[i].getMostSignificantBits();
                low ^= paths[i].getLeastSignificantBits();
                size = ColumnBuffer.copyText(row.bytes(), start, start + length, joined, size);
            }
        }
        Bytes.putWord(joined, 0, high);
        Bytes.putWord(joined, Long.BYTES, low);
        HashValue128 hash = XXH3.hashBytesTo128Bits(joined, 0, size);
        row.put(fields.hashSlot, hash.getMostSignificantBits());
        row.put(fields.hashSlot + 1, hash.getLeastSignificantBits());
    }
}
