package dq.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * An installed copy, made of this build's jars. Its plugin has just the libraries that it ships with, whereas a test's
 * own class path also has those of its server.
 */
public final class Installed {
    private Installed() {}

    /** What starts that copy in a script. It has those plugins, which Maven must have packaged. */
    public static String dq(Shell shell, String... plugins) throws IOException {
        Path home = Files.createTempDirectory(shell.folder, "home");
        for (String plugin : plugins) {
            Files.createSymbolicLink(
                    Files.createDirectories(home.resolve("plugins")).resolve(plugin),
                    Bash.CHECKOUT.resolve("plugins/" + plugin + "/target/plugin"));
        }
        return "'%s/bin/java' -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Djava.io.tmpdir=\"$TMPDIR\" -Ddq.home='%s' -jar \"$CHECKOUT/cli/target/dq.jar\""
                .formatted(System.getProperty("java.home"), home);
    }
}
