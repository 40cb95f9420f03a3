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
 * Finds the services that plugins provide. It looks on the class path first, as a cluster job needs, and then in the
 * plugin's folder of jars, which gets its own class loader. In an installed copy that folder is {@code plugins/NAME}
 * under dq's home. In a checkout the folder holds sources, which are built on first use. Thread-safe; calls block
 * during a build, and fail with a {@link RunException}.
 */
public final class Plugins {
    /** The plugins that come with dq. A rule file that names one is valid even where it is not installed. */
    private static final Set<String> SHIPPED = Set.of("iceberg", "hive", "cassandra", "delta", "mongodb");

    /** Those of them that are sinks too. */
    private static final Set<String> SHIPPED_SINKS = Set.of("mongodb");

    private static final Map<String, ClassLoader> LOADERS = new HashMap<>();

    private Plugins() {}

    /** Returns a plugin's service, and makes its loader this thread's context loader, which its libraries need. */
    public static <T extends Plugin> T find(Class<T> service, String name) {
        T found = require(service, name);
        Thread.currentThread().setContextClassLoader(found.getClass().getClassLoader());
        return found;
    }

    /** Returns a plugin's service, and leaves the thread's loader alone, since another plugin may be the caller. */
    public static <T extends Plugin> T require(Class<T> service, String name) {
        return search(service, name, Plugins.class.getClassLoader())
                .or(() -> search(service, name, loader(name)))
                .orElseThrow(() -> new RunException(
                        "The " + name + " plugin is incomplete, or from another version of dq. " + remedy(name)));
    }

    /** Like {@link #find}, but returns empty if the plugin is not installed or does not provide the service. */
    public static <T extends Plugin> Optional<T> lookUp(Class<T> service, String name) {
        return search(service, name, Plugins.class.getClassLoader())
                .or(() -> has(name) ? search(service, name, loader(name)) : Optional.empty());
    }

    /** Returns whether a sink of this name comes with dq, so that it is an error if it is not installed. */
    public static boolean shipsSink(String name) {
        return SHIPPED_SINKS.contains(name);
    }

    /** Returns whether the plugin comes with dq, is installed, or is on the class path. Loads no folder of jars. */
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
        return LOADERS.computeIfAbsent(name, key -> loaderOf(name, jars(folder(name))));
    }

    /** Returns the folder {@code lib/}, where users put jars such as JDBC drivers and Kafka login modules. */
    public static Path libFolder() {
        return home().resolve("lib");
    }

    /** Returns the jars in the {@link #libFolder}, which need not exist. */
    public static List<Path> libJars() {
        return Files.isDirectory(libFolder()) ? jars(libFolder()) : List.of();
    }

    /** Returns a loader of dq's own classes and those of the {@link #libJars}. */
    public static ClassLoader libLoader() {
        return Lib.LOADER;
    }

    /** Holds the loader apart, so that it is made on first use and never waits for a plugin's build. */
    private static final class Lib {
        static final ClassLoader LOADER = loaderOf("lib", libJars());
    }

    private static ClassLoader loaderOf(String name, List<Path> jars) {
        return new URLClassLoader(
                name, jars.stream().map(Plugins::url).toArray(URL[]::new), Plugins.class.getClassLoader());
    }

    /** Returns whether the plugin is installed or can be built. */
    public static boolean has(String name) {
        return Files.isDirectory(place(name));
    }

    /** Returns the folder of a plugin's jars. In a checkout, it builds the plugin first. */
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

    /** Returns the jars in a folder, sorted by name. */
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
