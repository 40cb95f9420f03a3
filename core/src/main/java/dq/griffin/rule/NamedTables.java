package dq.griffin.rule;

import dq.Spelling;
import dq.Words;
import dq.griffin.dsl.SparkSql;
import dq.griffin.dsl.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The tables that rules can read: the sources, and what earlier rules have named. A rule's table becomes a {@code WITH}
 * entry of each query that reads it. A name may be given again, and then means the newer table from there on.
 */
public final class NamedTables {
    /**
     * A rule's table.
     *
     * @param label its name in SQL, which differs from the rule's if that was taken
     * @param reads the numbers of the frames that it needs, directly or not
     */
    private record Frame(String label, String query, Set<Integer> reads) {}

    private final Set<String> sources = new LinkedHashSet<>();
    private final List<Frame> frames = new ArrayList<>();
    private final Map<String, Integer> current = new LinkedHashMap<>();
    private final Map<String, String> withheld = new HashMap<>();

    /** The frames that some query has taken in. */
    private final Set<Integer> used = new HashSet<>();

    public void addSource(String name) {
        sources.add(Spelling.fold(name));
    }

    /** Whether the name still means a source. */
    public boolean isSource(String name) {
        return sources.contains(Spelling.fold(name)) && !current.containsKey(Spelling.fold(name));
    }

    public boolean has(String name) {
        return sources.contains(Spelling.fold(name)) || current.containsKey(Spelling.fold(name));
    }

    /** The name, if it is a table's. */
    String known(String name) {
        if (!has(name)) {
            throw new IllegalArgumentException("there is no data source or earlier out.dataframe.name "
                    + Words.quoted(name) + Spelling.hint(name, sources));
        }
        return name;
    }

    /** Names a query's answer, and returns the frame's number. */
    public int define(String name, String query) {
        Frame frame = frame(has(name) ? name + "__" + frames.size() : name, query);
        frames.add(frame);
        current.put(Spelling.fold(name), frames.size() - 1);
        withheld.remove(Spelling.fold(name));
        return frames.size() - 1;
    }

    /** Makes it a mistake to read that table. */
    void withhold(String name, String reason) {
        withheld.put(Spelling.fold(name), reason);
    }

    /** The query with all that it reads in front of it. */
    public String complete(String query) {
        Frame frame = frame("__result", query);
        used.addAll(frame.reads());
        return frame.query().equals(tidy(query)) ? with(entries(frame.reads()), frame.query()) : wrapped(frame, "*");
    }

    /** A query that counts a frame's rows, unless another query has taken the frame in. */
    Optional<String> countIfUnused(int number) {
        Frame frame = frames.get(number);
        if (used.contains(number)) {
            return Optional.empty();
        }
        used.addAll(frame.reads());
        return Optional.of(wrapped(frame, "count(*) AS total"));
    }

    private String wrapped(Frame frame, String items) {
        List<String> entries = new ArrayList<>(entries(frame.reads()));
        entries.add(entry(frame.label(), frame.query()));
        return with(entries, "SELECT " + items + " FROM " + SparkSql.name(frame.label()));
    }

    private Frame frame(String label, String query) {
        Set<Integer> reads = new HashSet<>();
        List<String> aliases = new ArrayList<>();
        for (String table : Token.tables(query)) {
            if (withheld.containsKey(table)) {
                throw new IllegalArgumentException(
                        "reading " + Words.quoted(table) + " is not supported: " + withheld.get(table));
            }
            Integer number = current.get(table);
            if (number != null) {
                Frame read = frames.get(number);
                reads.add(number);
                reads.addAll(read.reads());
                if (!Spelling.fold(read.label()).equals(table)) {
                    aliases.add(entry(table, "SELECT * FROM " + SparkSql.name(read.label())));
                }
            }
        }
        return new Frame(label, with(aliases, tidy(query)), reads);
    }

    private List<String> entries(Set<Integer> numbers) {
        return numbers.stream()
                .sorted()
                .map(frames::get)
                .map(frame -> entry(frame.label(), frame.query()))
                .toList();
    }

    /** The line break ends any comment that the query closes with. */
    private static String entry(String name, String query) {
        return SparkSql.name(name) + " AS (" + query + (query.contains("--") ? "\n)" : ")");
    }

    private static String with(List<String> entries, String query) {
        if (entries.isEmpty()) {
            return query;
        }
        Token first = Token.all(query).get(0);
        return "WITH " + String.join(",\n", entries)
                + (first.is("with") ? ",\n" + query.substring(first.start() + "with".length()) : "\n" + query);
    }

    private static String tidy(String query) {
        return query.strip().replaceFirst(";+$", "");
    }
}
