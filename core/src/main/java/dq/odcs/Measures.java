package dq.odcs;

import dq.Spelling;
import dq.config.ConfigValue;
import dq.config.Problems;
import dq.config.Variables;
import dq.config.YamlBuilder;
import dq.engine.SourceTraits;
import dq.measure.MeasureConfig;
import dq.result.Labels;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The measures that a contract has been translated into so far, and the rules that cannot run. */
final class Measures {
    final List<YamlBuilder> all = new ArrayList<>();
    final List<String> notRun = new ArrayList<>();

    private final Set<String> names = new HashSet<>();
    private final Variables variables;
    private final Problems.Sql sql;
    private final Map<String, SourceTraits> sources = new LinkedHashMap<>();

    Measures(Variables variables, Problems.Sql sql) {
        this.variables = variables;
        this.sql = sql;
    }

    void addSource(String name) {
        sources.put(name, SourceTraits.PLAIN);
    }

    /** Starts a measure. An id need only be unique in its own list, so a name that is taken gets the element's in front. */
    YamlBuilder start(String name, String type, Element element, ContractNode origin) {
        String unique = name;
        for (int number = 1; !names.add(Spelling.fold(unique)); number++) {
            unique = (name.startsWith(element.label() + ".") ? "" : element.label() + ".")
                    + name
                    + (number == 1 ? "" : "-" + number);
        }
        YamlBuilder measure = new YamlBuilder(origin.location())
                .put("name", unique)
                .put("type", type)
                .put("source", element.object());
        List<String> tags = Stream.of(element.tags(), origin.texts("tags"), origin.texts("dimension"))
                .flatMap(List::stream)
                .distinct()
                .toList();
        origin.text("description").ifPresent(text -> measure.put("description", Variables.escape(text.strip())));
        return tags.isEmpty() ? measure : measure.putTexts("tags", tags);
    }

    /** Adds a measure, or lists it as not run if dq refuses its SQL or its pattern. A misspelled table is a mistake. */
    void add(YamlBuilder measure, String what) {
        Optional<String> refusal =
                refusal(measure).filter(reason -> !reason.matches("(?s).*(source|table).*did you mean.*"));
        refusal.ifPresent(reason -> skip(new ContractNode(measure.node()), what, reason));
        if (refusal.isEmpty()) {
            all.add(measure);
        }
    }

    /** Returns why dq cannot read the measure, if it cannot. A variable without a value is left for the job to report. */
    Optional<String> refusal(YamlBuilder measure) {
        Problems problems = new Problems(sql);
        Problems unset = new Problems();
        MeasureConfig.read(
                new ConfigValue("a measure", variables.expand(measure.node(), unset), problems),
                sources,
                UnaryOperator.identity(),
                Labels.NONE);
        return problems.first().filter(reason -> unset.isEmpty());
    }

    void skip(ContractNode origin, String what, String reason) {
        notRun.add(origin.location().says("not checked: " + what + " (" + reason + ")"));
    }
}
