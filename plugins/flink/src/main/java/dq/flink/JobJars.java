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

/** Extracts the jars to upload from the jar built for {@code flink run}, because a cluster cannot load nested jars. */
final class JobJars {
    private JobJars() {}

    /** Writes the jars that the job needs into a folder. Table support is large, so it is included only if used. */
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
        // The user's jars may hold a Kafka login module. They come last, so that they replace none of dq's classes.
        jars.addAll(Plugins.libJars());
        return jars;
    }
}
