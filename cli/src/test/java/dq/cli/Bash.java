package dq.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs scripts in a real shell, with the checkout's {@code bin} on the path and a temporary folder of their own. */
public final class Bash {
    public static final Path CHECKOUT = Stream.iterate(Path.of("").toAbsolutePath(), Path::getParent)
            .filter(folder -> Files.exists(folder.resolve("bin/dq")))
            .findFirst()
            .orElseThrow();

    private Bash() {}

    public static Process start(Shell shell, String script) throws IOException {
        Path out = shell.folder.resolve(".out");
        Path err = shell.folder.resolve(".err");
        ProcessBuilder builder = new ProcessBuilder("bash", "-c", script)
                .directory(shell.folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().putAll(shell.environment);
        builder.environment().put("PATH", CHECKOUT.resolve("bin") + ":" + System.getenv("PATH"));
        builder.environment().put("CHECKOUT", CHECKOUT.toString());
        builder.environment()
                .put(
                        "TMPDIR",
                        Files.createDirectories(shell.folder.resolve("tmp")).toString());
        return builder.start();
    }

    public static Shell.Ran run(Shell shell, String script) throws IOException, InterruptedException {
        Process process = start(shell, script);
        try {
            process.getOutputStream().close();
            return new Shell.Ran(process.waitFor(), shell.read(".out"), shell.read(".err"));
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }
}
