package dq.pipeline.tail;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.io.Address;
import java.nio.file.Path;
import java.util.UUID;

/**
 * That a file is followed as it grows.
 *
 * @param checkpoint the folder that keeps the position, unless the output is a table
 */
public record TailOptions(Path log, Path checkpoint) {
    public TailOptions {
        log = log.toAbsolutePath().normalize();
    }

    /** With a checkpoint under {@code folder} that is this route's and this group's alone. */
    public static TailOptions byDefault(Path log, Address to, String group, Path folder) {
        String route = String.join("\n", log.toAbsolutePath().normalize().toString(), to.toString(), group);
        String digest = UUID.nameUUIDFromBytes(route.getBytes(UTF_8)).toString().substring(0, 8);
        return new TailOptions(log, folder.resolve(".dq").resolve(log.getFileName() + "-" + digest));
    }
}
