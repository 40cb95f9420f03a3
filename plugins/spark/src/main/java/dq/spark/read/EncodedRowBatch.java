package dq.spark.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.RunException;
import dq.engine.Table;
import dq.engine.duckdb.DuckDbNestedSql;
import dq.load.schema.Field;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch of one split's rows, encoded as bytes and kept on an executor. A null cell is {@code -}. A text cell is its
 * length in bytes, a colon and the text, as in {@code 3:abc}. A list cell is its length, {@code [} and its cells. There
 * is no separator between cells or rows.
 */
public final class EncodedRowBatch implements SplitMessage {
    /** The type of a column's values. */
    public enum Kind {
        BIGINT,
        TEXT,
        LIST;

        static Kind of(boolean repeated) {
            return repeated ? LIST : TEXT;
        }
    }

    /** Creates values in the engine's internal representation. */
    public interface Values {
        /** Creates a string. The bytes are UTF-8 and never change, so they need not be copied. */
        Object text(byte[] bytes, int start, int length);

        Object list(@Nullable Object[] items);
    }

    /**
     * The position of one of the table's columns in a split's rows.
     *
     * @param cell the cell's index, or {@link Field#NO_SLOT} if the field does not occur in the split
     * @param lacking whether the cell holds the field's enclosing array instead, because no element has the field
     */
    record Place(Kind kind, int cell, boolean lacking) implements Serializable {}

    /** Maps one split's rows to the rows of the merged table, whose first column is the id. */
    public static final class Placement implements Serializable {
        private final SplitMessage.Fingerprint expected;
        private final long idShift;
        private final int width;
        private final Place[] places;

        Placement(long idShift, SplitMessage.Summary summary, List<Place> places) {
            this.idShift = idShift;
            this.places = places.toArray(Place[]::new);
            width = summary.cells().size();
            expected = summary.fingerprint();
        }

        /** Decodes a message's rows for the table. Fails if an executor has reread the split and it has changed. */
        public Iterator<@Nullable Object[]> rows(SplitMessage splitMessage, Values values) {
            if (splitMessage instanceof SplitMessage.Summary summary
                    && !summary.fingerprint().equals(expected)) {
                throw new RunException(
                        "A source was read again after its first reading was lost, and had changed; run again");
            }
            return splitMessage instanceof EncodedRowBatch encodedRowBatch
                    ? encodedRowBatch.new Reader(this, values)
                    : Collections.emptyIterator();
        }
    }

    private static final byte[] NO_ARRAY = Table.NO_ARRAY.replace("'", "").getBytes(UTF_8);

    private final int slice;
    private final byte[] bytes;

    EncodedRowBatch(int slice, byte[] bytes) {
        this.slice = slice;
        this.bytes = bytes;
    }

    /** Returns the DuckDB SQL that encodes a value as a cell. */
    static String cell(String value, Kind kind) {
        return switch (kind) {
            case BIGINT -> cell(value + "::VARCHAR", Kind.TEXT);
            case TEXT -> "coalesce(strlen(%1$s) || ':' || %1$s, '-')".formatted(value);
            case LIST ->
                "coalesce(len(%1$s) || '[' || coalesce(array_to_string(%2$s, ''), ''), '-')"
                        .formatted(value, DuckDbNestedSql.SQL.map(value, item -> cell(item, Kind.TEXT)));
        };
    }

    @Override
    public int slice() {
        return slice;
    }

    private final class Reader implements Iterator<@Nullable Object[]> {
        private final Placement placement;
        private final Values values;
        private final int[] starts;
        private int at;

        Reader(Placement placement, Values values) {
            this.placement = placement;
            this.values = values;
            starts = new int[placement.width];
        }

        @Override
        public boolean hasNext() {
            return at < bytes.length;
        }

        @Override
        public @Nullable Object[] next() {
            for (int cell = 0; cell < starts.length; cell++) {
                starts[cell] = at;
                skip();
            }
            int end = at;
            @Nullable Object[] row = new Object[placement.places.length];
            for (int i = 0; i < row.length; i++) {
                row[i] = value(placement.places[i], i == 0 ? placement.idShift : 0);
            }
            at = end;
            return row;
        }

        private void skip() {
            int length = length();
            if (bytes[at - 1] == ':') {
                at += length;
            } else {
                for (int item = 0; item < length; item++) {
                    skip();
                }
            }
        }

        /** Moves past a cell's length prefix and returns the length, or -1 for a null cell. */
        private int length() {
            if (bytes[at] == '-') {
                at++;
                return -1;
            }
            int length = 0;
            for (byte digit = bytes[at++]; digit <= '9'; digit = bytes[at++]) {
                length = 10 * length + digit - '0';
            }
            return length;
        }

        private @Nullable Object value(Place place, long shift) {
            if (place.cell() == Field.NO_SLOT) {
                return place.kind() == Kind.LIST ? values.list(new Object[1]) : null;
            }
            at = starts[place.cell()];
            int length = length();
            if (length < 0) {
                return null;
            }
            return switch (place.kind()) {
                case BIGINT -> number(length) + shift;
                case TEXT -> values.text(bytes, at, length);
                case LIST -> list(length, place.lacking());
            };
        }

        private long number(int length) {
            boolean negative = bytes[at] == '-';
            long number = 0;
            for (int i = negative ? 1 : 0; i < length; i++) {
                number = 10 * number + bytes[at + i] - '0';
            }
            return negative ? -number : number;
        }

        private Object list(int size, boolean lacking) {
            @Nullable Object[] items = new Object[size];
            for (int i = 0; i < size; i++) {
                int length = length();
                if (length >= 0 && (!lacking || Arrays.equals(bytes, at, at + length, NO_ARRAY, 0, NO_ARRAY.length))) {
                    items[i] = values.text(bytes, at, length);
                }
                at += Math.max(0, length);
            }
            return values.list(items);
        }
    }
}
