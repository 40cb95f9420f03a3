package dq.cli;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a shell in an empty folder. */
@Timeout(240)
public abstract class InShell {
    public Shell shell;

    @BeforeEach
    final void openShell(@TempDir Path folder) {
        shell = new Shell(folder);
    }
}
