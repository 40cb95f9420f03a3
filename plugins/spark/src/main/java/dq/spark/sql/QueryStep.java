package dq.spark.sql;

import dq.UsageException;
import dq.sql.parse.Names;
import dq.sql.parse.ReferenceScanner;
import dq.sql.parse.References;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One query that Spark runs as written, together with the tables that it may refer to. */
public final class QueryStep {
    private final String sql;
    private final References references;
    private final Map<String, TypedView> views;
    private final List<String> previous;
    private final Collection<TypedView> all;

    /** Creates a step. {@code all} includes earlier steps' views, whose columns a {@code *} may have passed on. */
    QueryStep(
            String sql,
            References references,
            Map<String, TypedView> views,
            List<String> previous,
            Collection<TypedView> all) {
        this.sql = sql;
        this.references = references;
        this.views = views;
        this.previous = previous;
        this.all = all;
    }

    public String sql() {
        return sql;
    }

    /** Returns the views, keyed by the names that the SQL uses for them. */
    public Map<String, TypedView> views() {
        return views;
    }

    /** Returns the names by which the SQL can refer to the previous step's result. */
    public List<String> previous() {
        return previous;
    }

    /** Returns an exception for a mistake in the query, with the query's location in the rule file. */
    public UsageException refusal(String message) {
        return new UsageException(references.location.says(message));
    }

    public UsageException unknownTable(String name) {
        return refusal(String.valueOf(references
                .unknown(String.join(".", ReferenceScanner.parts(name)))
                .getMessage()));
    }

    /**
     * Adds a null column for a name that Spark cannot resolve, and returns whether a view changed.
     *
     * @throws UsageException if no table allows that column to be missing
     */
    public boolean addMissingColumn(String name) {
        List<String> parts = ReferenceScanner.parts(name);
        List<TypedView> owners = parts.size() == 1 ? List.of() : called(parts.get(0));
        boolean qualified = !owners.isEmpty() || (parts.size() > 1 && isAlias(parts.get(0)));
        Set<String> complaints = new LinkedHashSet<>();
        for (TypedView view : owners.isEmpty() ? all : owners) {
            try {
                if (view.addMissingColumn(parts.subList(qualified ? 1 : 0, parts.size()))) {
                    return true;
                }
            } catch (UsageException e) {
                complaints.add(String.valueOf(e.getMessage()));
            }
        }
        if (!complaints.isEmpty()) {
            throw new UsageException(String.join("\n", complaints));
        }
        return false;
    }

    private List<TypedView> called(String alias) {
        return views.entrySet().stream()
                .filter(view -> Names.same(view.getKey(), alias) || has("%s\\s+(as\\s+)?%s", view.getKey(), alias))
                .map(Map.Entry::getValue)
                .toList();
    }

    private boolean isAlias(String name) {
        return previous.stream().anyMatch(other -> Names.same(other, name)) || has("[\\w`)]\\s+%s\\s*(?![\\s.])", name);
    }

    private boolean has(String pattern, String... names) {
        Object[] quoted = Stream.of(names)
                .map(name -> "`?(?<!\\w)" + Pattern.quote(name) + "(?!\\w)`?")
                .toArray();
        return Pattern.compile(pattern.formatted(quoted), Pattern.CASE_INSENSITIVE)
                .matcher(sql)
                .find();
    }

    /** Returns whether the name appears as an item of a SELECT list. */
    boolean selects(String name) {
        return has("(select|distinct|as|,)\\s*([\\w`]+\\.)?%s\\s*(,|from\\b)", name);
    }

    /** Works like {@link #addMissingColumn} for a missing member of the objects whose existing members are {@code others}. */
    public boolean addMissingMember(String name, String others) {
        String member = String.join(".", ReferenceScanner.parts(name));
        return all.stream().anyMatch(view -> view.addMissingMember(member, Set.copyOf(ReferenceScanner.parts(others))));
    }

    /**
     * Retypes the value that the expression names: an array or object becomes JSON text, and an all-null value becomes
     * an array. Returns whether a view changed.
     */
    public boolean retype(String expression) {
        List<String> parts = ReferenceScanner.parts(expression);
        return !parts.isEmpty()
                && all.stream()
                                .filter(view -> view.retype(parts.get(parts.size() - 1)))
                                .count()
                        > 0;
    }
}
