package dq.griffin.config;

import dq.Spelling;
import dq.config.Location;
import dq.config.YamlBuilder;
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

/** Collects the sources and measures of the rule file that a Griffin job is translated into. */
public final class RuleFileBuilder {
    public final NamedTables namedTables = new NamedTables();
    public final List<GriffinSource> griffinSources = new ArrayList<>();
    public final List<YamlBuilder> measures = new ArrayList<>();
    public final boolean streaming;
    public final Consumer<String> warnings;

    /** The SQL for Griffin's timestamp column {@code __tmst}. In a stream it is a constant that sinks replace. */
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

    /** Returns the source with this name, unless a rule has reused the name for its own table. */
    public Optional<GriffinSource> findSource(String name) {
        return griffinSources.stream()
                .filter(griffinSource -> griffinSource.name.equalsIgnoreCase(name) && namedTables.isSource(name))
                .findFirst();
    }

    /** A measure that has been added, with the unique name that it was given. */
    public record Added(String name, YamlBuilder yaml) {}

    /** Adds a measure without thresholds. If the name is taken, a number is appended to it. */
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

    /** Adds a {@code __tmst} column to the sources only if the text uses it, as it costs a pass over each source. */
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
