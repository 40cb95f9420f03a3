package dq.pipeline.tail;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.RunException;
import dq.io.Address;
import dq.io.FolderStore;
import dq.pipeline.SourcePosition;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Stores the position in a tailed log when the output cannot store it. A lock keeps other processes out. */
public final class PositionStore implements AutoCloseable {
    private static final String FILE = "position.json";

    private final FolderStore store;
    private final FolderStore.Lock lock;

    public PositionStore(Address folder) {
        store = FolderStore.open(folder);
        lock = store.tryLock()
                .orElseThrow(() -> new RunException("Another transform is following this file, with its position in "
                        + folder + "; stop it first"));
    }

    public Optional<SourcePosition.FilePosition> read() {
        return store.read(FILE).map(file -> {
            try (InputStream in = file) {
                return SourcePosition.parse(
                        new String(in.readAllBytes(), UTF_8),
                        SourcePosition.FilePosition.class,
                        store,
                        "remove it to start again");
            } catch (IOException e) {
                throw RunException.of("read the position in " + store, e);
            }
        });
    }

    public void write(SourcePosition place) {
        lock.confirm();
        store.write(FILE, out -> out.write((place.json() + "\n").getBytes(UTF_8)));
    }

    @Override
    public void close() {
        try (store) {
            lock.close();
        }
    }
}
