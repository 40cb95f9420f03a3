package dq.io;

import java.io.IOException;
import java.nio.file.Path;

/** A process that holds a store's lock until it is killed, or its input ends. */
public final class LockHolder {
    private LockHolder() {}

    public static Process start(String address) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        LockHolder.class.getName(),
                        address)
                .redirectErrorStream(true)
                .start();
    }

    public static void main(String[] arguments) throws IOException {
        try (FolderStore store = FolderStoreContract.open(arguments[0]);
                FolderStore.Lock lock = store.tryLock().orElseThrow()) {
            lock.confirm();
            System.out.println("locked");
            System.in.readAllBytes();
        }
    }
}
