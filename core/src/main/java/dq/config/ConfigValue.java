package dq.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.RunException;
import dq.Spelling;
import dq.UsageException;
import dq.Words;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * A node of a rule file, with methods that read it as a given type. A node of the wrong shape is recorded as a problem
 * and read as empty, so that reading continues and finds the file's other mistakes.
 *
 * @param key the key that has this value, for use in messages
 */
public record ConfigValue(String key, Node node, Problems problems) {
    private static final int LARGEST_FILE = 3_000_000;
    private static final int MAX_NAME_LENGTH = 200;

    /** Reads one file, and fills in its variables. */
    public static ConfigValue ofFile(Path file, Variables variables, Problems problems) {
        return new ConfigValue("a rule file", variables.expand(parse(file), problems), problems);
    }

    /** Parses a file as JSON if its name ends in {@code .json}, and otherwise as YAML. */
    public static Node parse(Path file) {
        StringWriter text = new StringWriter();
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
            if (bytes.length > LARGEST_FILE) {
                throw new UsageException(file + ": a rule file may be 3 MB at most; is this one a data file?");
            }
            new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
        } catch (CharacterCodingException e) {
            throw new UsageException(file + ": the rule file is not UTF-8; save it with that encoding");
        } catch (IOException e) {
            throw new UsageException(
                    RunException.of("read the rule file " + file, e).getMessage() + "; --config names another");
        }
        IntFunction<Location> lines = line -> new Location(file.toString(), line);
        return Spelling.fold(file.toString()).endsWith(".json")
                ? new JsonNodes(lines).read(text.toString())
                : new YamlNodes(lines).read(text.toString());
    }

    /** Reads YAML that was given as the value of a command-line flag. */
    public static ConfigValue ofFlag(String flag, String yaml, Variables variables, Problems problems) {
        return new ConfigValue(
                "it", variables.expand(new YamlNodes(line -> new Location(flag, 0)).read(yaml), problems), problems);
    }

    public Location location() {
        return node.location();
    }

    public void problem(String message) {
        if (node instanceof Node.Scalar scalar) {
            problems.addAbout(scalar, message);
        } else {
            problems.add(location(), message);
        }
    }

    public boolean isMapping() {
        return node instanceof Node.Mapping;
    }

    /** Expands a shorthand: wraps this value in a mapping under the given key, unless it is a mapping already. */
    public ConfigValue asSectionWith(String shorthandKey) {
        return isMapping()
                ? this
                : new ConfigValue(
                        key,
                        new Node.Mapping(List.of(new Node.Entry(shorthandKey, location(), node)), location()),
                        problems);
    }

    /** Notes that the command line replaces this value, so that a variable in it needs no value. */
    public void overridden() {
        if (node instanceof Node.Scalar scalar) {
            problems.ignoreUnresolved(scalar);
        }
    }

    public Optional<String> text() {
        if (node instanceof Node.Scalar scalar) {
            return Optional.of(scalar.text());
        }
        problem(node instanceof Node.Empty ? key + " has no value" : key + " must be a single value");
        return Optional.empty();
    }

    /** Reads the text through a parser that throws {@link IllegalArgumentException} with a message for the user. */
    public <T> Optional<T> as(Function<String, T> parser) {
        try {
            return text().map(parser);
        } catch (IllegalArgumentException e) {
            problem(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    /** Reads the name of a job or a measure. */
    public Optional<String> name() {
        return as(text -> {
            if (text.isBlank() || text.getBytes(UTF_8).length > MAX_NAME_LENGTH) {
                throw new IllegalArgumentException(
                        "a name has 1 to " + MAX_NAME_LENGTH + " bytes, since it becomes a file's name");
            }
            return text;
        });
    }

    public Optional<Boolean> flag() {
        return as(text -> switch (Spelling.fold(text)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new IllegalArgumentException(key + " must be true or false, not " + Words.quoted(text));
        });
    }

    public Optional<Integer> count() {
        return as(text -> {
            if (!text.matches("\\d{1,9}")) {
                throw new IllegalArgumentException(key + " must be a whole number, not " + Words.quoted(text));
            }
            return Integer.valueOf(text);
        });
    }

    /** Reads an enum constant, spelled in lower case with hyphens. */
    public <E extends Enum<E>> Optional<E> choice(Class<E> type) {
        return as(text -> Spelling.choice(key, text, type));
    }

    /** Returns the items of a list. Any other value counts as a list of one item. */
    public List<ConfigValue> items() {
        return node.items().stream()
                .map(item -> new ConfigValue(key, item, problems))
                .toList();
    }

    /** Returns the items of a list, and records a problem if there are none. */
    public List<ConfigValue> someItems() {
        if (items().isEmpty()) {
            problem(key + " is an empty list; name at least one");
        }
        return items();
    }

    /** Reads one text or a list of them, and records a problem if there are none. */
    public List<String> texts() {
        return someItems().stream().flatMap(item -> item.text().stream()).toList();
    }

    public Optional<ColumnRef> column() {
        return text().map(name -> new ColumnRef(name, location()));
    }

    /** Reads one or more column names, and records a problem if a name is repeated. */
    public List<ColumnRef> columns() {
        Map<String, ColumnRef> columns = new LinkedHashMap<>();
        for (ConfigValue item : someItems()) {
            item.column().ifPresent(column -> {
                if (columns.put(column.name(), column) != null) {
                    item.problem(key + " names " + Words.quoted(column.name()) + " twice");
                }
            });
        }
        return List.copyOf(columns.values());
    }

    /** Returns the values of a mapping, each of which carries its key. */
    public List<ConfigValue> entries() {
        return mappingEntries().stream()
                .map(entry -> new ConfigValue(entry.key(), entry.value(), problems))
                .toList();
    }

    /** Reads a mapping whose keys are column names, and converts each value with the reader. */
    public <T> Map<ColumnRef, T> byColumn(Function<ConfigValue, Optional<T>> reader) {
        Map<ColumnRef, T> values = new LinkedHashMap<>();
        for (Node.Entry entry : mappingEntries()) {
            reader.apply(new ConfigValue(entry.key(), entry.value(), problems))
                    .ifPresent(value -> values.put(new ColumnRef(entry.key(), entry.location()), value));
        }
        return values;
    }

    /** Reads a mapping with fixed keys. A key that the reader never asks for is a problem. */
    public <T> Optional<T> section(Function<Section, Optional<T>> reader) {
        Section section = new Section(mappingEntries(), location(), problems);
        if (!isMapping()) {
            return Optional.empty();
        }
        Optional<T> read = reader.apply(section);
        section.reportUnknownKeys();
        return read;
    }

    private List<Node.Entry> mappingEntries() {
        if (!(node instanceof Node.Mapping mapping)) {
            problem(
                    node instanceof Node.Empty
                            ? key + " is empty"
                            : key + " must hold keys and values, as in {key: value}");
            return List.of();
        }
        Set<String> keys = new HashSet<>();
        for (Node.Entry entry : mapping.entries()) {
            if (!keys.add(entry.key())) {
                problems.add(entry.location(), Words.quoted(entry.key()) + " is given twice");
            }
        }
        return mapping.entries();
    }
}
