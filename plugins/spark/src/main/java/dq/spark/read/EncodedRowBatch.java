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
 * Some of a slice's rows, as they wait in a worker. A cell is {@code -} for null, a text's length in bytes with
 * {@code :} and the text, or a list's length with {@code [} and its cells. Rows follow each other with nothing between.
 */
public final class EncodedRowBatch implements SplitMessage {
    /** What a column holds. */
    public enum Kind {
        BIGINT,
        TEXT,
        LIST;

        static Kind of(boolean repeated) {
            return repeated ? LIST : TEXT;
        }
    }

    /** Makes an engine's values. */
    public interface Values {
        /** The bytes are UTF-8, and never change. */
        Object text(byte[] bytes, int start, int length);

        Object list(@Nullable Object[] items);
    }

    /**
     * Where a column of the table is in a slice's rows.
     *
     * @param cell {@link Field#NO_SLOT} if the slice never met the field
     * @param lacking whether the cell is that of the array above the field, whose every element lacks it
     */
    record Place(Kind kind, int cell, boolean lacking) implements Serializable {}

    /** How a slice's rows become the table's, of which the first column is the id. */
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

        /** A part's rows as the table has them. Fails if a worker has read the slice again, and found it changed. */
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

    /** DuckDB's SQL for a cell. */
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

        /** Moves past a cell's head, and returns its length, or -1 for null. */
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
