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
 * The tables that rules can read: the sources, and the outputs of earlier rules. A rule's table becomes a {@code WITH}
 * entry of each query that reads it. If a name is reused, later rules see the newer table.
 */
public final class NamedTables {
    /**
     * A table that a rule defines. Frames are numbered in the order of their definition.
     *
     * @param label the table's name in SQL, which differs from the rule's name if that was already taken
     * @param reads the numbers of the frames that the query reads, directly or indirectly
     */
    private record RuleTable(String label, String query, Set<Integer> reads) {}

    private final Set<String> sources = new LinkedHashSet<>();
    private final List<RuleTable> frames = new ArrayList<>();
    private final Map<String, Integer> current = new LinkedHashMap<>();
    private final Map<String, String> withheld = new HashMap<>();

    /** The numbers of the frames that some query reads. */
    private final Set<Integer> used = new HashSet<>();

    public void addSource(String name) {
        sources.add(Spelling.fold(name));
    }

    /** Returns whether the name refers to a source, and no rule has reused it. */
    public boolean isSource(String name) {
        return sources.contains(Spelling.fold(name)) && !current.containsKey(Spelling.fold(name));
    }

    public boolean has(String name) {
        return sources.contains(Spelling.fold(name)) || current.containsKey(Spelling.fold(name));
    }

    /** Returns the name unchanged, or throws if no table has that name. */
    String known(String name) {
        if (!has(name)) {
            throw new IllegalArgumentException("there is no data source or earlier out.dataframe.name "
                    + Words.quoted(name) + Spelling.hint(name, sources));
        }
        return name;
    }

    /** Defines a table as the result of a query, and returns the number of its frame. */
    public int define(String name, String query) {
        RuleTable frame = frame(has(name) ? name + "__" + frames.size() : name, query);
        frames.add(frame);
        current.put(Spelling.fold(name), frames.size() - 1);
        withheld.remove(Spelling.fold(name));
        return frames.size() - 1;
    }

    /** Makes any later query that reads the table fail with the given reason. */
    void withhold(String name, String reason) {
        withheld.put(Spelling.fold(name), reason);
    }

    /** Returns the query, preceded by a {@code WITH} entry for each rule table that it needs. */
    public String complete(String query) {
        RuleTable frame = frame("__result", query);
        used.addAll(frame.reads());
        return frame.query().equals(tidy(query)) ? with(entries(frame.reads()), frame.query()) : wrapped(frame, "*");
    }

    /** Returns a query that counts a frame's rows, or nothing if another query already reads the frame. */
    Optional<String> countIfUnused(int number) {
        RuleTable frame = frames.get(number);
        if (used.contains(number)) {
            return Optional.empty();
        }
        used.addAll(frame.reads());
        return Optional.of(wrapped(frame, "count(*) AS total"));
    }

    private String wrapped(RuleTable frame, String items) {
        List<String> entries = new ArrayList<>(entries(frame.reads()));
        entries.add(entry(frame.label(), frame.query()));
        return with(entries, "SELECT " + items + " FROM " + SparkSql.name(frame.label()));
    }

    private RuleTable frame(String label, String query) {
        Set<Integer> reads = new HashSet<>();
        List<String> aliases = new ArrayList<>();
        for (String table : Token.tables(query)) {
            if (withheld.containsKey(table)) {
                throw new IllegalArgumentException(
                        "reading " + Words.quoted(table) + " is not supported: " + withheld.get(table));
            }
            Integer number = current.get(table);
            if (number != null) {
                RuleTable read = frames.get(number);
                reads.add(number);
                reads.addAll(read.reads());
                if (!Spelling.fold(read.label()).equals(table)) {
                    aliases.add(entry(table, "SELECT * FROM " + SparkSql.name(read.label())));
                }
            }
        }
        return new RuleTable(label, with(aliases, tidy(query)), reads);
    }

    private List<String> entries(Set<Integer> numbers) {
        return numbers.stream()
                .sorted()
                .map(frames::get)
                .map(frame -> entry(frame.label(), frame.query()))
                .toList();
    }

    /** Returns a {@code WITH} entry. A line break is added if the query may end in a comment. */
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
