package dq.config;

import dq.Spelling;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes a key of a rule file, for the schema that {@code dq schema} gives to editors. Each measure, connector,
 * format and sink declares its keys beside the code that reads them.
 */
public record Key(String name, Shape shape, boolean required, String description) {
    public static final Key PROPERTIES = settings("properties", "The client's or driver's own settings.");

    /** What a key's value may be. */
    public sealed interface Shape {}

    /**
     * The simple shapes. {@code TEXTS} is one text or a list of texts, and {@code SETTINGS} maps names to texts. A
     * {@code SCHEMA_TYPE} is a {@code TYPE_NAME}, {@code array} or {@code object}.
     */
    public enum Plain implements Shape {
        TEXT,
        TEXTS,
        SETTINGS,
        FLAG,
        COUNT,
        DURATION,
        TYPE_NAME,
        SCHEMA_TYPE,
        ANY
    }

    /** One of a few words. */
    public record Choice(List<String> words) implements Shape {
        public static <E extends Enum<E>> Choice of(Class<E> type) {
            return of(EnumSet.allOf(type), Spelling::word);
        }

        public static <T> Choice of(Collection<T> all, Function<T, String> name) {
            return new Choice(all.stream().map(name).toList());
        }
    }

    /** A mapping with fixed keys. If there is a shorthand, a value of that shape may stand in for the mapping. */
    public record Mapping(List<Key> keys, @Nullable Shape shorthand) implements Shape {
        public static Mapping orText(List<Key> keys) {
            return new Mapping(keys, Plain.TEXT);
        }
    }

    /** A mapping whose keys the user chooses. */
    public record MapOf(Shape values) implements Shape {}

    /** A list, or a single item without the list around it. */
    public record ListOf(Shape items) implements Shape {}

    /** A mapping whose "type" key decides which other keys it takes. */
    public record ByType(Map<String, List<Key>> types) implements Shape {}

    public static Key of(String name, Shape shape, String description) {
        return new Key(name, shape, false, description);
    }

    public static Key text(String name, String description) {
        return of(name, Plain.TEXT, description);
    }

    public static Key texts(String name, String description) {
        return of(name, Plain.TEXTS, description);
    }

    public static Key settings(String name, String description) {
        return of(name, Plain.SETTINGS, description);
    }

    public static Key flag(String name, String description) {
        return of(name, Plain.FLAG, description);
    }

    public static Key count(String name, String description) {
        return of(name, Plain.COUNT, description);
    }

    public static Key duration(String name, String description) {
        return of(name, Plain.DURATION, description);
    }

    /** Returns a copy of this key that rule files are required to give. */
    public Key mandatory() {
        return new Key(name, shape, true, description);
    }

    public static List<Key> join(List<Key> keys, Key... more) {
        return Stream.concat(Stream.of(more), keys.stream()).toList();
    }
}
