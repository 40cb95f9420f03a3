package dq.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dq.RunException;
import dq.UsageException;
import dq.io.FileIO.Entry;
import dq.io.FileIO.Kind;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.FileSystems;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Lists the data files that a path, a folder or a glob refers to, sorted by name. */
public final class FileListing {
    private static final int MAX_DEPTH = 32;
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
    private static final Pattern PERCENT = Pattern.compile("%(\\p{XDigit}{2})");

    /** Matches the marker files and unfinished files that Hadoop, Spark and Excel leave beside their data. */
    private static final Pattern MARKER = Pattern.compile("(?s)\\..*|_[^=]*|.*\\._COPYING_|.*_\\$folder\\$|~\\$.*");

    /** The folders that mark table formats, whose data files include replaced and deleted rows. */
    private static final Map<String, String> TABLES = Map.of("_delta_log", "a Delta Lake", ".hoodie", "a Hudi");

    /** The folder in which a Spark streaming job lists the files that it has committed. */
    private static final String SPARK_LOG = "_spark_metadata";

    /**
     * A file to read.
     *
     * @param label its path under the folder or the glob's fixed prefix; empty if the address names the file itself
     * @param partition the {@code NAME=VALUE} folders in its label; an empty value means null
     */
    public record Item(Entry entry, String address, String label, Map<String, String> partition)
            implements Serializable {}

    private final FileIO io;
    private final Consumer<String> warnings;
    private final Map<String, Item> items = new LinkedHashMap<>();
    private boolean matched;

    private FileListing(FileIO io, Consumer<String> warnings) {
        this.io = io;
        this.warnings = warnings;
    }

    /** Lists the files at an address. The list may be empty for a folder. Fails if nothing exists at the address. */
    public static List<Item> of(Address address, Consumer<String> warnings) {
        try (FileIO io = FileIO.of(address)) {
            FileListing fileListing = new FileListing(io, warnings);
            Optional<Entry> named = io.find(io.path());
            if (named.isPresent()) {
                fileListing.take(named.get(), List.of());
            } else {
                fileListing.expand(io.path());
            }
            return List.copyOf(fileListing.items.values());
        } catch (IOException e) {
            throw RunException.of("read " + address, e);
        }
    }

    private void expand(String pattern) throws IOException {
        if (!WILDCARD.matcher(pattern).find()) {
            throw new NoSuchFileException(pattern);
        }
        // The longest prefix that exists is taken literally, even if its folder names contain glob characters.
        int cut = pattern.length();
        Optional<Entry> start = Optional.empty();
        while (start.isEmpty() && cut > 0) {
            cut = pattern.lastIndexOf('/', cut - 1);
            start = io.find(cut == 0 ? "/" : pattern.substring(0, Math.max(cut, 0)));
        }
        try {
            match(start.orElseThrow(), List.of(pattern.substring(cut + 1).split("/+")), List.of());
        } catch (PatternSyntaxException e) {
            throw new UsageException(pattern + " is no file, and no valid glob: " + e.getDescription());
        }
        if (!matched) {
            throw new IOException("no file matches");
        }
    }

    private void match(Entry at, List<String> steps, List<String> below) throws IOException {
        if (steps.isEmpty()) {
            matched = true;
            take(at, below);
        } else if (at.kind() == Kind.FOLDER) {
            boolean anyDepth = steps.get(0).equals("**");
            List<String> rest = steps.subList(1, steps.size());
            if (anyDepth) {
                match(at, rest, below);
            }
            PathMatcher glob = FileSystems.getDefault().getPathMatcher("glob:" + steps.get(0));
            for (Entry entry : dataIn(at, below, name -> glob.matches(Path.of(name)))) {
                match(entry, anyDepth ? steps : rest, with(below, entry));
            }
        }
    }

    private void take(Entry entry, List<String> below) throws IOException {
        if (entry.kind() != Kind.FOLDER) {
            items.putIfAbsent(
                    entry.path(), new Item(entry, io.addressOf(entry), String.join("/", below), partition(below)));
            return;
        }
        for (Entry inner : dataIn(entry, below, name -> true)) {
            if (inner.name().endsWith(".metadata.json") && entry.name().equals("metadata")) {
                throw new IOException(
                        "it holds an Iceberg table, whose files include deleted rows; write iceberg: before its path");
            }
            if (inner.kind() != Kind.PIPE) {
                take(inner, with(below, inner));
            }
        }
    }

    private List<Entry> dataIn(Entry folder, List<String> below, Predicate<String> names) throws IOException {
        if (below.size() > MAX_DEPTH) {
            throw new IOException(
                    "its folders are nested more than " + MAX_DEPTH + " deep; a link may lead in a circle");
        }
        List<Entry> entries = io.list(
                folder,
                name -> TABLES.containsKey(name)
                        || name.equals(SPARK_LOG)
                        || (!MARKER.matcher(name).matches() && names.test(name)));
        for (Entry entry : entries) {
            if (TABLES.containsKey(entry.name())) {
                throw new IOException(
                        "it holds " + TABLES.get(entry.name()) + " table, whose files include deleted rows; "
                                + (entry.name().equals("_delta_log")
                                        ? "write delta: before its path"
                                        : "that format is not supported"));
            }
            if (entry.name().equals(SPARK_LOG)) {
                warnings.accept("a Spark stream writes " + io.addressOf(folder)
                        + "; all its files are read, including any of a batch that Spark has not committed");
            }
        }
        return entries.stream().filter(entry -> !entry.name().equals(SPARK_LOG)).toList();
    }

    private static List<String> with(List<String> below, Entry entry) {
        return Stream.concat(below.stream(), Stream.of(entry.name())).toList();
    }

    private static Map<String, String> partition(List<String> below) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String folder : below.subList(0, Math.max(0, below.size() - 1))) {
            int sign = folder.indexOf('=');
            if (sign > 0) {
                String value = folder.substring(sign + 1);
                values.put(
                        unescaped(folder.substring(0, sign)),
                        value.equals("__HIVE_DEFAULT_PARTITION__") ? "" : unescaped(value));
            }
        }
        return values;
    }

    /** Decodes the %XX escapes in a folder name. Hive escapes punctuation; Arrow and DuckDB escape non-ASCII too. */
    private static String unescaped(String name) {
        String bytes = PERCENT.matcher(new String(name.getBytes(UTF_8), ISO_8859_1))
                .replaceAll(
                        found -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(found.group(1), 16))));
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }
}
