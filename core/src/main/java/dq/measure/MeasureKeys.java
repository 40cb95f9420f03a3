package dq.measure;

import dq.Spelling;
import dq.Words;
import dq.config.ColumnRef;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.engine.SourceTraits;
import dq.sql.Condition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Reads the rule keys that several measure types share. After reporting a mistake, a method returns a placeholder.
 *
 * @param primaryKey the columns that {@code primary-key: true} stands for
 */
public record MeasureKeys(Section section, Map<String, SourceTraits> traits, String name, List<String> primaryKey) {
    public static final Key PRIMARY_KEY =
            Key.flag("primary-key", "Whether the key is the primary key of the database's table.");
    public static final Key RENAME = Key.settings("rename", "The target's name for each column of the source.");

    public static final Key TARGET =
            Key.text("target", "The source to compare with.").mandatory();

    public Set<String> sources() {
        return traits.keySet();
    }

    /** Returns the traits of the source that a key names, or of the job's first source if the key is absent. */
    public SourceTraits traitsOf(String key) {
        return section.get(key)
                .flatMap(this::sourceIn)
                .or(() -> sources().stream().findFirst())
                .map(traits::get)
                .orElse(SourceTraits.PLAIN);
    }

    /** Returns the source name that the value holds, or reports a problem if the job has no such source. */
    public Optional<String> sourceIn(ConfigValue value) {
        return value.as(source -> {
            if (!traits.containsKey(source)) {
                throw new IllegalArgumentException(
                        "there is no source " + Words.quoted(source) + Spelling.hint(source, sources()));
            }
            return source;
        });
    }

    public String target() {
        return section.require("target").flatMap(this::sourceIn).orElse("");
    }

    /** Reads a list of columns that must each have one value per row, which rules out {@code [*]}. */
    public List<ColumnRef> singleColumns(String key) {
        List<ColumnRef> columns = section.columns(key);
        columns.stream()
                .filter(ColumnRef::everyElement)
                .forEach(column -> section.get(key)
                        .ifPresent(value ->
                                value.problem(column.name() + " has several values a row, so it cannot go here")));
        return columns;
    }

    /** Reads the columns that identify a row, which are either listed under the key or are the table's primary key. */
    public List<ColumnRef> rowKey(String key) {
        List<ColumnRef> listed = singleColumns(key);
        if (!section.flag(PRIMARY_KEY.name())) {
            return listed;
        }
        section.refuse("cannot go with primary-key; use one of them", key);
        return primaryKey.stream()
                .map(column -> new ColumnRef(column, section.location()))
                .toList();
    }

    /** Reads the columns of a key, of which one may stand for every element of an array. */
    public List<ColumnRef> elementKey(String key) {
        List<ColumnRef> columns = section.columns(key);
        if (columns.stream().filter(ColumnRef::everyElement).count() > 1) {
            section.get(key)
                    .ifPresent(value -> value.problem(
                            "only one column of a key can have [*]; for more, explode the array in a sql measure"));
        }
        return columns;
    }

    public Optional<ColumnRef> oneColumn(String key) {
        List<ColumnRef> columns = singleColumns(key);
        if (columns.size() > 1) {
            section.problem(key + " takes one column");
        }
        return columns.stream().findFirst();
    }

    public Optional<Condition> condition(String key) {
        return section.get(key).flatMap(value -> Condition.read(value, sources()));
    }

    public Map<ColumnRef, ColumnRef> renames() {
        return section.get("rename")
                .map(value -> value.byColumn(renamed -> renamed.column().filter(column -> {
                    if (column.everyElement()) {
                        renamed.problem(column.name() + " has several values a row, so it cannot go here");
                    }
                    return true;
                })))
                .orElse(Map.of());
    }
}
