package dq;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds what a plugin provides: on the class path, as in a cluster's job, else in a folder of jars that gets a class
 * loader of its own. An installed copy has that folder as {@code plugins/NAME} under its home. A checkout has the sources
 * there, and builds them when the plugin is first asked for. Thread-safe; calls block during a build, and fail with a
 * {@link RunException}.
 */
public final class Plugins {
    /** The plugins that come with dq. A rule file that names one is valid even where it is not installed. */
    private static final Set<String> SHIPPED = Set.of("iceberg", "hive", "cassandra");

    private static final Map<String, ClassLoader> LOADERS = new HashMap<>();

    private Plugins() {}

    /** Also makes the plugin's loader the calling thread's context loader, where its libraries look for their parts. */
    public static <T extends Plugin> T find(Class<T> service, String name) {
        T found = search(service, name, Plugins.class.getClassLoader())
                .or(() -> search(service, name, loader(name)))
                .orElseThrow(() -> new RunException(
                        "The " + name + " plugin is incomplete, or from another version of dq. " + remedy(name)));
        Thread.currentThread().setContextClassLoader(found.getClass().getClassLoader());
        return found;
    }

    /** Like {@link #find}, but gives nothing if the plugin is not installed or does not provide that service. */
    public static <T extends Plugin> Optional<T> lookUp(Class<T> service, String name) {
        return search(service, name, Plugins.class.getClassLoader())
                .or(() -> has(name) ? search(service, name, loader(name)) : Optional.empty());
    }

    /** Whether a plugin of that name comes with dq, is installed, or is on the class path. It loads no folder of jars. */
    public static boolean exists(String name) {
        return SHIPPED.contains(name)
                || has(name)
                || search(Plugin.class, name, Plugins.class.getClassLoader()).isPresent();
    }

    private static <T extends Plugin> Optional<T> search(Class<T> service, String name, ClassLoader loader) {
        return ServiceLoader.load(Plugin.class, loader).stream()
                .filter(provider -> service.isAssignableFrom(provider.type()))
                .map(provider -> service.cast(provider.get()))
                .filter(found -> found.name().equals(name))
                .findFirst();
    }

    private static synchronized ClassLoader loader(String name) {
        return LOADERS.computeIfAbsent(
                name,
                key -> new URLClassLoader(
                        name,
                        jars(folder(name)).stream().map(Plugins::url).toArray(URL[]::new),
                        Plugins.class.getClassLoader()));
    }

    /** Whether it is installed, or can be built. */
    public static boolean has(String name) {
        return Files.isDirectory(place(name));
    }

    /** The folder of a plugin's jars. */
    public static synchronized Path folder(String name) {
        Path place = place(name);
        String build = System.getProperty("dq.build");
        if (build != null && Files.exists(place.resolve("pom.xml"))) {
            return build(name, build);
        }
        if (!Files.isDirectory(place) || jars(place).isEmpty()) {
            throw new RunException("The " + name + " plugin is not installed. " + remedy(name));
        }
        return place;
    }

    /** The jars in a folder, by name. */
    public static List<Path> jars(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw RunException.of("read " + folder, e);
        }
    }

    private static Path build(String name, String build) {
        try {
            Process script = new ProcessBuilder(
                            "sh", home().resolve("libexec/plugin").toString(), home().toString(), build, name)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            String folder = new String(script.getInputStream().readAllBytes(), UTF_8).stripTrailing();
            if (script.waitFor() != 0) {
                throw new RunException("Cannot build the " + name + " plugin; the lines above say why");
            }
            return Path.of(folder);
        } catch (IOException e) {
            throw RunException.of("build the " + name + " plugin", e);
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        }
    }

    private static String remedy(String name) {
        return "Unpack dq-" + name + "-VERSION.tar.gz, which \"mvn package\" builds beside dq's own tarball, in "
                + home();
    }

    private static Path place(String name) {
        return home().resolve("plugins").resolve(name);
    }

    private static Path home() {
        return Path.of(System.getProperty("dq.home", "")).toAbsolutePath();
    }

    private static URL url(Path jar) {
        try {
            return jar.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new IllegalStateException(e);
        }
    }
}
