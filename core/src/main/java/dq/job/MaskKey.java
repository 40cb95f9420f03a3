package dq.job;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.result.mask.Digest;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Supplies the key of a job's digests, when the first is needed. Without {@code mask-key}, it is a random key that is
 * kept in a file, so that a value has the same digest in the next run. Thread-safe.
 */
final class MaskKey implements Supplier<Digest> {
    private final Path file;
    private volatile @Nullable Digest digest;

    MaskKey(@Nullable String given, Path file) {
        this.file = file.toAbsolutePath();
        digest = given == null ? null : new Digest(given);
    }

    @Override
    public Digest get() {
        Digest known = digest;
        if (known == null) {
            try {
                if (Files.notExists(file)) {
                    create();
                }
                known = new Digest(Files.readString(file).strip());
            } catch (IOException e) {
                throw new RunException(
                        RunException.of("keep the mask's key in " + file, e).getMessage() + "; set mask-key instead");
            }
            digest = known;
        }
        return known;
    }

    /** The file appears whole and only its owner can read it. If two jobs make one at once, the first wins. */
    private void create() throws IOException {
        byte[] random = new byte[32];
        new SecureRandom().nextBytes(random);
        Path draft = Files.createTempFile(Files.createDirectories(requireNonNull(file.getParent())), "key", ".tmp");
        try {
            Files.createLink(file, Files.writeString(draft, HexFormat.of().formatHex(random) + "\n"));
        } catch (FileAlreadyExistsException otherWon) {
            // Its key is used.
        } finally {
            Files.delete(draft);
        }
    }
}
