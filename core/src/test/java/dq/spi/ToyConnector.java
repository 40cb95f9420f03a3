package dq.spi;

import dq.config.Key;
import dq.config.Section;
import dq.io.Address;
import dq.value.StoredColumn;
import dq.value.StoredType;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Reads {@code toy:N} as the numbers from 1 to N with their squares. Every seventh record is malformed if the key
 * {@code damaged} is set. It shows all that a connector needs: this class, and a line in {@code META-INF/services/dq.Plugin}.
 */
public final class ToyConnector implements Connector {
    private static final int ROWS_PER_SPLIT = 10;

    @Override
    public String name() {
        return "toy";
    }

    @Override
    public List<Key> keys() {
        return List.of(Key.flag("damaged", "Whether every seventh record is malformed."));
    }

    @Override
    public DataSource configure(Address address, Section keys, Options options) {
        long count = Long.parseLong(address.toString().substring("toy:".length()));
        boolean damaged = keys.flag("damaged");
        return request -> LongStream.iterate(1, first -> first <= count, first -> first + ROWS_PER_SPLIT)
                .<Split>mapToObj(first -> new Numbers(first, Math.min(count, first + ROWS_PER_SPLIT - 1), damaged))
                .toList();
    }

    private record Numbers(long first, long last, boolean damaged) implements Split {
        @Override
        public void read(ScanRequest request, RowWriter rows) {
            List<Integer> needed = rows.declare(List.of(
                    new StoredColumn("n", StoredType.Scalar.NUMBER),
                    new StoredColumn("square", StoredType.Scalar.NUMBER)));
            for (long n = first; n <= last; n++) {
                if (damaged && n % 7 == 0) {
                    rows.malformed(Long.toString(n), "it is unlucky");
                } else {
                    rows.row(needed.stream().map(List.of(n, n * n)::get).toArray());
                }
            }
        }
    }
}
