package dq.griffin.config;

import dq.Spelling;
import dq.config.Location;
import dq.griffin.dsl.SparkSql;
import dq.griffin.dsl.Token;
import dq.griffin.rule.NamedTables;
import dq.result.BadRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sources and measures of the rule file that is being written. */
public final class RuleFileBuilder {
    public final NamedTables namedTables = new NamedTables();
    public final List<GriffinSource> griffinSources = new ArrayList<>();
    public final List<YamlBuilder> measures = new ArrayList<>();
    public final boolean streaming;
    public final Consumer<String> warnings;

    /** The value of {@code __tmst} in SQL. In a stream it is one label for the window's rows, which the sinks replace. */
    public final String tmst;

    private final Set<String> names = new HashSet<>();
    private final Set<String> stamped = new HashSet<>();

    public RuleFileBuilder(boolean streaming, @Nullable String timestamp, Consumer<String> warnings) {
        this.streaming = streaming;
        this.warnings = warnings;
        tmst = streaming
                ? "CAST(0 AS bigint)"
                : timestamp != null ? "CAST(" + timestamp + " AS bigint)" : "unix_millis(current_timestamp())";
    }

    public void add(GriffinSource griffinSource) {
        griffinSources.add(griffinSource);
        namedTables.addSource(griffinSource.name);
        Stream.of(BadRecord.MALFORMED, BadRecord.LATE)
                .forEach(kind -> names.add(Spelling.fold(griffinSource.name + "." + kind)));
    }

    /** The source that the name means, unless a rule has given it to a table of its own. */
    public Optional<GriffinSource> origin(String name) {
        return griffinSources.stream()
                .filter(griffinSource -> griffinSource.name.equalsIgnoreCase(name) && namedTables.isSource(name))
                .findFirst();
    }

    /** A measure, and the name that it got. */
    public record Added(String name, YamlBuilder yaml) {}

    /** Adds a measure without thresholds. Its name is numbered if it is taken. */
    public Added measure(String wanted, String type, Location location) {
        String name = wanted;
        for (int number = 2; !names.add(Spelling.fold(name)); number++) {
            name = wanted + "-" + number;
        }
        YamlBuilder yaml = new YamlBuilder(location).put("name", name).put("type", type);
        measures.add(yaml);
        return new Added(name, yaml);
    }

    /** Adds a {@code sql} measure over the sources and the earlier rules' tables. */
    public Added query(String wanted, String query, Location location) {
        return completeQuery(wanted, namedTables.complete(query), location);
    }

    public Added completeQuery(String wanted, String query, Location location) {
        Set<String> tables = Token.tables(query);
        Added added = measure(wanted, "sql", location);
        griffinSources.stream()
                .filter(griffinSource -> tables.contains(Spelling.fold(griffinSource.name)))
                .findFirst()
                .or(() -> griffinSources.stream().findFirst())
                .ifPresent(griffinSource -> added.yaml().put("source", griffinSource.name));
        added.yaml().put("query", query);
        return added;
    }

    /** Gives the sources a {@code __tmst} column if this SQL or rule names it, since that costs a pass over each. */
    public void provideTmst(String text) {
        List<Token> tokens = Token.all(text);
        for (int i = 0; i < tokens.size(); i++) {
            if (!tokens.get(i).isName() || !tokens.get(i).folded().equals(SparkSql.TMST)) {
                continue;
            }
            if (streaming && !isLabel(tokens, i)) {
                throw new IllegalArgumentException("in a streaming job, __tmst is supported only as an item of SELECT"
                        + " or GROUP BY: a window's records have no time of arrival to compute with");
            }
            griffinSources.stream()
                    .filter(griffinSource -> stamped.add(griffinSource.name))
                    .forEach(griffinSource -> griffinSource.prepare(
                            "SELECT *, " + tmst + " AS " + SparkSql.name(SparkSql.TMST) + " FROM this"));
        }
    }

    private static boolean isLabel(List<Token> tokens, int at) {
        int first = at >= 2 && tokens.get(at - 1).is(".") ? at - 2 : at;
        Token after = tokens.get(at + 1);
        return first > 0
                && List.of("select", "group").contains(tokens.get(at).clause())
                && tokens.get(first - 1).is("select", "distinct", "by", ",")
                && (after.kind() == Token.Kind.END || after.is(",", ")", "from", "having", "order", "limit"));
    }
}
