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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A source described on the command line. It is written as a YAML entry of {@code sources} and parsed back from that
 * text, so the rule file that is printed is exactly what was run.
 *
 * @param typed the address as it was typed
 * @param keys further source keys; a value in brackets or braces is YAML, and any other value is text
 */
public record ProfileTarget(String name, String typed, Address address, Map<String, String> keys) {
    /** Returns the name of the variable that replaces the address, if the address may contain a password. */
    Optional<String> variable() {
        boolean hides =
                !(address instanceof Address.File) && !address.toString().equals(typed);
        return hides ? Optional.of(name.toUpperCase(Locale.ROOT) + "_ADDRESS") : Optional.empty();
    }

    /** Returns this source's YAML entry under {@code sources}, with the given lines after its own keys. */
    String entry(List<String> more) {
        String from = variable()
                .map(variable ->
                        "\"${" + variable + "}\"  # set it to " + Words.safe(address.toString()) + ", with the login")
                .orElseGet(() -> YamlText.scalar(typed));
        List<String> lines = new ArrayList<>();
        keys.forEach((key, value) -> lines.add(line(key, value)));
        lines.addAll(more);
        return lines.isEmpty()
                ? "  " + name + ": " + from + "\n"
                : lines.stream().collect(joining("\n    ", "  " + name + ":\n    from: " + from + "\n    ", "\n"));
    }

    static String line(String key, String value) {
        return YamlText.key(key) + ": " + (value.matches("(?s)[\\[{].+") ? value : YamlText.scalar(value));
    }

    /** Returns the address to show, without any password, and with the table if there is one. */
    public String label() {
        return (variable().isPresent() ? address.toString() : typed)
                + (keys.containsKey("table") ? " " + keys.get("table") : "");
    }

    /** Returns this source with further keys. A key that it has already stays as it is. */
    ProfileTarget with(Map<String, String> more) {
        Map<String, String> all = new LinkedHashMap<>(keys);
        more.forEach(all::putIfAbsent);
        return new ProfileTarget(name, typed, address, all);
    }

    /** Returns a job that profiles the given columns of the source, or all columns if the list is empty. */
    public Job profile(List<String> columns, Map<String, String> environment, Path base) {
        String named = columns.isEmpty() ? "" : ", columns: " + YamlText.list(columns);
        return job(List.of(this), "  - {type: profiling" + named + "}\n", environment, base);
    }

    /** Returns a job that has the given sources and is named after the first of them. */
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
