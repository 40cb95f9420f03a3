package dq.pipeline.tail;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.io.Address;
import java.nio.file.Path;
import java.util.UUID;

/**
 * The options for following a log file as it grows.
 *
 * @param checkpoint the folder that stores the position, unless the output is a table
 */
public record TailOptions(Path log, Path checkpoint) {
    public TailOptions {
        log = log.toAbsolutePath().normalize();
    }

    /** Returns options with a checkpoint folder under {@code folder} that is unique to the log, output and group. */
    public static TailOptions byDefault(Path log, Address to, String group, Path folder) {
        String route = String.join("\n", log.toAbsolutePath().normalize().toString(), to.toString(), group);
        String digest = UUID.nameUUIDFromBytes(route.getBytes(UTF_8)).toString().substring(0, 8);
        return new TailOptions(log, folder.resolve(".dq").resolve(log.getFileName() + "-" + digest));
    }
}
