package dq.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A process that holds a store's lock until it is killed, or its input ends. */
public final class LockHolder {
    private LockHolder() {}

    public static Process start(String address) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-XX:TieredStopAtLevel=1"));
        // These point the AWS SDK at the tests' own server.
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("aws."))
                .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), LockHolder.class.getName(), address));
        return new ProcessBuilder(command).redirectErrorStream(true).start();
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
