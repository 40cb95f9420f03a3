package dq.sql.parse;

import dq.Spelling;
import dq.Words;
import dq.config.ColumnRef;
import dq.config.Location;
import dq.engine.Column;
import dq.engine.Projection;
import dq.engine.Table;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The tables and columns that a query or condition may refer to. Which source has a column is known only after the
 * sources are read, so every source is asked for all the columns.
 */
public final class References {
    /** The table name for the rows that a query or condition applies to. */
    public static final String THIS = "this";

    public final Location location;
    private final Set<String> known;
    private final Set<String> tables = new LinkedHashSet<>();
    private final Set<String> defined = new HashSet<>();
    private final Set<String> names = new LinkedHashSet<>();
    private final Set<String> paths = new LinkedHashSet<>();
    private boolean everything;

    References(Location location, Set<String> sources) {
        this.location = location;
        known = sources;
    }

    /** Records a dotted name. Its first part may be a table, and its last parts fields of an array's elements. */
    void add(List<String> parts) {
        for (int from = 0; from < Math.min(2, parts.size()); from++) {
            names.add(String.join(".", parts.subList(from, parts.size())));
            for (int to = from + 1; to <= parts.size(); to++) {
                paths.add(String.join(".", parts.subList(from, to)));
            }
        }
    }

    /** Merges the column references of several queries or conditions. The result has the location of the last. */
    public static References ofAll(List<References> pieces) {
        References last = pieces.get(pieces.size() - 1);
        References all = new References(last.location, last.known);
        for (References piece : pieces) {
            all.paths.addAll(piece.paths);
            all.everything |= piece.everything;
        }
        return all;
    }

    public Set<String> paths() {
        return paths;
    }

    public boolean takesAll() {
        return everything;
    }

    void addStar() {
        everything = true;
    }

    void addTable(String name) {
        tables.add(name);
    }

    /** Records a table name that {@code WITH} defines. */
    void define(String name) {
        defined.add(Spelling.fold(name));
    }

    void requireKnownTables() {
        tables.stream()
                .filter(table -> source(table).isEmpty() && !isThis(table) && !defined.contains(Spelling.fold(table)))
                .findFirst()
                .ifPresent(table -> {
                    throw unknown(table);
                });
    }

    public InvalidSqlException unknown(String table) {
        return new InvalidSqlException("there is no table " + Words.quoted(table) + " that this SQL can read"
                + Spelling.hint(
                        table, Stream.concat(known.stream(), Stream.of(THIS)).toList()));
    }

    public Optional<String> source(String table) {
        return Names.find(table, known);
    }

    private boolean isThis(String table) {
        return table.equalsIgnoreCase(THIS) && source(table).isEmpty();
    }

    public Set<String> sources() {
        return tables.stream()
                .flatMap(table -> source(table).stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    public boolean readsThis() {
        return tables.stream().anyMatch(this::isThis);
    }

    public void select(Projection projection) {
        projection.add(paths.stream().map(path -> new ColumnRef(path, location)).toList());
        if (everything) {
            projection.add(Projection.Extra.ALL_COLUMNS);
        }
    }

    public List<Column> columns(Table table) {
        Map<String, Column> found = new LinkedHashMap<>();
        names.forEach(name -> table.find(new ColumnRef(name, location))
                .ifPresent(column -> found.putIfAbsent(column.path(), column)));
        return List.copyOf(found.values());
    }
}
