package dq.job;

import static org.assertj.core.api.Assertions.assertThat;

import dq.ScratchFolder;
import dq.UsageException;
import dq.config.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;

/** For {@code bench/fuzz}: any rule file is read, or refused with a message. */
public final class RuleFileFuzz {
    private static final Path FILE = ScratchFolder.create().newPath("yaml");

    private RuleFileFuzz() {}

    public static void fuzzerTestOneInput(byte[] rules) throws IOException {
        Files.write(FILE, rules);
        try {
            RuleFile.read(FILE, RuleFile.Settings.of(new Variables(Map.of("A", "1"), Map.of())))
                    .job(Instant.now())
                    .projections();
        } catch (UsageException refused) {
            assertThat(refused.getMessage()).isNotBlank();
        }
    }
}
