package dq.flink;

import dq.Plugins;
import dq.RunException;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The jars to send to a cluster. They come out of the jar for {@code flink run}, since a cluster opens no jar in a jar. */
final class JobJars {
    private JobJars() {}

    /** Writes those that the plan needs into a folder. A table's are most of the upload. */
    static List<Path> write(TransformSpec spec, Path folder) {
        Path outer = Plugins.folder("flink").resolve("dq-flink-job.jar");
        List<Path> jars = new ArrayList<>();
        try (FileSystem job = FileSystems.newFileSystem(outer)) {
            for (String part : spec.writesTable() ? List.of("lib", "lib/table") : List.of("lib")) {
                for (Path jar : Plugins.jars(job.getPath(part))) {
                    jars.add(Files.copy(jar, folder.resolve(jar.getFileName().toString())));
                }
            }
        } catch (IOException e) {
            throw RunException.of("unpack " + outer, e);
        }
        return jars;
    }
}
