package dq.measure.accuracy;

import dq.UsageException;
import dq.Words;
import dq.config.ColumnRef;
import dq.config.Location;
import dq.config.YamlText;
import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.Projection;
import dq.engine.Table;
import dq.measure.Grouping;
import dq.measure.SqlLists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Maps each source column to the target column of the same name, or to the column that {@code rename} gives. */
final class ColumnMapping {
    /** A source column and its target column, typed so that their values can be compared. */
    record Pair(Column source, Column target, Normalization normalization) {
        Pair(Column source, Column target) {
            this(source.against(target), target.against(source), Normalization.NONE);
        }

        Pair normalized(Normalization other) {
            return new Pair(source, target, other);
        }

        /** Returns one side's typed column, if comparing the typed columns gives the same as comparing the forms. */
        Optional<String> original(Side side) {
            Column.Original own = source.original();
            Column.Original other = target.original();
            return own != null
                            && other != null
                            && own.type().equals(other.type())
                            && normalization.equals(Normalization.NONE)
                    ? Optional.of((side == Side.SOURCE ? own : other).sql())
                    : Optional.empty();
        }

        /** Returns SQL for one side's comparable form, given that side's column in some table. */
        String form(Side side, UnaryOperator<Column> bind, Dialect dialect) {
            return normalization.form(bind.apply(side.of(this)), side, dialect);
        }
    }

    final Table source;
    final Table target;

    /** Gives the whole source with the rows that no window has measured, as far as they can matter to this window. */
    final Supplier<Table> unmeasured;

    /** The target name of each renamed column, by the path of the source column. */
    private final Map<String, ColumnRef> renamed = new HashMap<>();

    ColumnMapping(Table source, Table target, Map<ColumnRef, ColumnRef> renames) {
        this(source, target, renames, source::withUnmeasured);
    }

    ColumnMapping(Table source, Table target, Map<ColumnRef, ColumnRef> renames, Supplier<Table> unmeasured) {
        this.unmeasured = unmeasured;
        this.source = source;
        this.target = target;
        renames.forEach((from, to) -> renamed.put(source.column(from).path(), to));
    }

    /** Adds the named columns to the projections of both the source and the target. */
    static void select(
            Projection source, Projection target, List<ColumnRef> columns, Map<ColumnRef, ColumnRef> renames) {
        source.add(columns);
        source.add(renames.keySet());
        target.add(columns);
        target.add(renames.values());
    }

    Pair pair(ColumnRef column) {
        return pair(source.column(column), column.location());
    }

    /**
     * Pairs a source column with its target column.
     *
     * @throws UsageException if the target has no such column
     */
    Pair pair(Column column, Location location) {
        ColumnRef name = nameInTarget(column, location);
        try {
            return new Pair(column, target.column(name));
        } catch (UsageException e) {
            throw new UsageException(e.getMessage() + "\n  (rename: {" + YamlText.key(column.name())
                    + ": NAME} gives its name in " + target.source() + ")");
        }
    }

    /** Pairs a column that a change topic may lack, since adding a column to a table sends no event. */
    Pair pairIfAdded(Column column, Location location, Consumer<String> warnings) {
        ColumnRef name = nameInTarget(column, location);
        if (target.rows() == 0 || target.find(name).isPresent() || renamed.containsKey(column.path())) {
            return pair(column, location);
        }
        warnings.accept("no event in " + target.source() + " has " + Words.quoted(name.name())
                + ", as if the column is newer than all of them; if they call it otherwise, use rename");
        return new Pair(column, Column.absent(name.name(), null));
    }

    /** Pairs a source column with its target column, if the target has that column. */
    Optional<Pair> optionalPair(ColumnRef column) {
        Column own = source.column(column);
        ColumnRef name = nameInTarget(own, column.location());
        return (target.rows() == 0 ? Optional.of(Column.absent(own.name(), null)) : target.find(name))
                .map(other -> new Pair(own, other));
    }

    private ColumnRef nameInTarget(Column column, Location location) {

        return renamed.getOrDefault(column.path(), new ColumnRef(column.name(), location));
    }

    /** Returns a subquery that selects the row id and the given items from a table. */
    static String side(Table table, List<String> items) {
        return "(SELECT " + Table.ID + SqlLists.more(items) + " FROM " + table.relation() + ")";
    }

    /** Returns select items for one side's comparable forms, named {@code k0, k1, …} if the prefix is {@code k}. */
    static List<String> forms(List<Pair> pairs, Function<Pair, Column> side, String prefix, Dialect dialect) {
        return SqlLists.aliased(
                Grouping.of(pairs.stream().map(side).toList(), dialect).forms(), prefix);
    }
}
