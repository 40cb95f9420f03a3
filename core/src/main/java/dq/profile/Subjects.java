package dq.profile;

import static java.util.stream.Collectors.joining;

import dq.connector.SourceConfig;
import dq.connector.kafka.ChangeTopic;
import dq.io.Address;
import dq.job.Job;
import dq.kafka.KafkaSettings;
import dq.value.StoredColumn;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The one or two sources that a command names, with the keys that a change topic among them needs.
 *
 * @param changeKey the primary key, if the first is a database and the second a change topic that tells it
 */
record Subjects(List<ProfileTarget> all, List<String> changeKey, Map<String, String> environment, Path base) {
    /** Looks at the first record of each topic. */
    static Subjects recognise(
            List<ProfileTarget> given, Map<String, String> environment, Path base, KafkaSettings kafka) {
        Subjects plain = new Subjects(given, List.of(), environment, base);
        List<SourceConfig> sources = plain.job(plain.profiles()).sources();
        boolean besideTable = given.stream().anyMatch(subject -> subject.address() instanceof Address.Database);
        List<ProfileTarget> all = new ArrayList<>();
        List<String> key = List.of();
        for (int i = 0; i < sources.size(); i++) {
            Optional<ChangeTopic> found = sources.get(i).traits(false).topic()
                    ? ChangeTopic.recognise(sources.get(i).topic(), kafka, besideTable)
                    : Optional.empty();
            all.add(given.get(i).with(found.map(ChangeTopic::sourceKeys).orElse(Map.of())));
            if (i > 0 && found.isPresent()) {
                List<String> columns = sources.get(0).columns().stream()
                        .map(StoredColumn::name)
                        .toList();
                key = columns.containsAll(found.get().key()) ? found.get().key() : List.of();
            }
        }
        return new Subjects(all, key, environment, base);
    }

    /** Returns a job with these sources, and with the measures that the YAML lines give. */
    Job job(String measures) {
        return ProfileTarget.job(all, measures, environment, base);
    }

    /** Returns the YAML lines of a profiling measure for each source. */
    String profiles() {
        return all.stream()
                .map(subject -> "  - {name: %1$s, type: profiling, source: %1$s}\n".formatted(subject.name()))
                .collect(joining());
    }
}
