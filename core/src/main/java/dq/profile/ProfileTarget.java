package dq.profile;

import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.config.ConfigValue;
import dq.config.Problems;
import dq.config.Variables;
import dq.config.YamlText;
import dq.io.Address;
import dq.job.Job;
import dq.job.JobReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A source that the command line describes. It is written as an entry of {@code sources} and read back from that, so
 * that what is printed is what was run.
 *
 * @param typed the address as it was typed
 * @param keys more source keys; a value in brackets or braces is YAML, and any other is text
 */
public record ProfileTarget(String name, String typed, Address address, Map<String, String> keys) {
    /** The variable that stands for an address which may hold a password. */
    Optional<String> variable() {
        boolean hides =
                !(address instanceof Address.File) && !address.toString().equals(typed);
        return hides ? Optional.of(name.toUpperCase(Locale.ROOT) + "_ADDRESS") : Optional.empty();
    }

    /** Its lines under {@code sources}, with these after its own keys. */
    String entry(List<String> more) {
        String from = variable()
                .map(variable ->
                        "\"${" + variable + "}\"  # set it to " + Words.safe(address.toString()) + ", with the login")
                .orElseGet(() -> YamlText.scalar(typed));
        List<String> lines = new ArrayList<>();
        keys.forEach((key, value) ->
                lines.add(YamlText.key(key) + ": " + (value.matches("(?s)[\\[{].+") ? value : YamlText.scalar(value))));
        lines.addAll(more);
        return lines.isEmpty()
                ? "  " + name + ": " + from + "\n"
                : lines.stream().collect(joining("\n    ", "  " + name + ":\n    from: " + from + "\n    ", "\n"));
    }

    /** A job that profiles those columns of the source, or all if none is named. */
    public Job profile(List<String> columns, Map<String, String> environment, Path base) {
        String named = columns.isEmpty() ? "" : ", columns: " + YamlText.list(columns);
        return job(List.of(this), "  - {type: profiling" + named + "}\n", environment, base);
    }

    /** A job of those sources, named after the first. */
    static Job job(List<ProfileTarget> subjects, String measures, Map<String, String> environment, Path base) {
        Map<String, String> addresses = new HashMap<>();
        subjects.forEach(subject -> subject.variable().ifPresent(variable -> addresses.put(variable, subject.typed)));
        String rules = title(subjects)
                + subjects.stream().map(subject -> subject.entry(List.of())).collect(joining("", "sources:\n", ""))
                + "measures:\n"
                + measures;
        return JobReader.of(
                ConfigValue.ofFlag("dq", rules, new Variables(addresses, environment), new Problems()), base, Map.of());
    }

    static String title(List<ProfileTarget> subjects) {
        ProfileTarget first = subjects.get(0);
        return "name: " + YamlText.scalar(first.keys.getOrDefault("table", JobReader.nameOf(first.address))) + "\n";
    }
}
