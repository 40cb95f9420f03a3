package dq.project;

import static java.util.stream.Collectors.toSet;

import dq.RunException;
import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.config.ConfigValue;
import dq.config.Node;
import dq.griffin.GriffinJob;
import dq.job.JobReader;
import dq.job.RuleFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The jobs of some rule files and folders, in the order of the files' names. A file that cannot be read gives a broken
 * job, and so hides no other.
 *
 * @param single whether the user named one file with one job. Its outputs then need not tell jobs apart
 */
public record Project(List<JobDefinition> jobs, boolean single) {
    /** A file, and either its rules or the job that stands in their place. */
    private record Found(
            Path path, @Nullable RuleFile rules, @Nullable JobDefinition other) {}

    /**
     * Finds the jobs.
     *
     * @param griffin translates the Griffin job in a file
     * @throws UsageException if a folder has no rule file, or a replacement address belongs to no job's source
     */
    public static Project read(
            List<Path> paths,
            RuleFile.Settings settings,
            Function<Path, JobDefinition> griffin,
            Consumer<String> warnings) {
        Set<Path> seen = new HashSet<>();
        List<Found> files = paths.stream()
                .flatMap(path -> Files.isDirectory(path) ? requireRuleFiles(path).stream() : Stream.of(path))
                .sorted()
                .filter(file -> seen.add(RuleFile.identity(file)))
                .map(file -> find(file, settings, griffin))
                .toList();
        Set<Path> included = files.stream()
                .flatMap(found -> Stream.ofNullable(found.rules()))
                .flatMap(rules -> rules.files().stream().skip(1))
                .collect(toSet());
        paths.stream().filter(Files::isDirectory).forEach(folder -> warnOfSubfolders(folder, seen, included, warnings));
        boolean single = paths.size() == 1
                && !Files.isDirectory(paths.get(0))
                && Stream.ofNullable(files.get(0).rules()).noneMatch(RuleFile::isRepeated);
        if (!single) {
            requireSources(files, settings.overrides().keySet());
        }

        return new Project(
                files.stream()
                        .filter(found ->
                                paths.contains(found.path()) || !included.contains(RuleFile.identity(found.path())))
                        .flatMap(found -> jobsOf(found, single))
                        .toList(),
                single);
    }

    private static Found find(Path file, RuleFile.Settings settings, Function<Path, JobDefinition> griffin) {
        String name = JobReader.stem(file);
        try {
            Node parsed = ConfigValue.parse(file);
            name = parsed.at("name").orElse(null) instanceof Node.Scalar own
                    ? settings.variables().fill(own.text())
                    : name;
            return GriffinJob.recognises(parsed)
                    ? new Found(file, null, griffin.apply(file))
                    : new Found(file, RuleFile.of(file, parsed, settings), null);
        } catch (UsageException e) {
            return new Found(file, null, JobDefinition.broken(name, file, e));
        }
    }

    private static Stream<JobDefinition> jobsOf(Found found, boolean single) {
        RuleFile rules = found.rules();
        if (rules == null) {
            return Stream.ofNullable(found.other());
        }
        try {
            return (single ? rules : rules.withOwnOverrides())
                    .jobs().stream()
                            .map(job ->
                                    new JobDefinition(job.name(), job.path(), rules.isRepeated(), job::job, job::text));
        } catch (UsageException | RunException e) {
            return Stream.of(JobDefinition.broken(rules.name(), found.path(), e));
        }
    }

    /**
     * Returns the jobs, with each whose name an earlier one has replaced by a broken job. Two jobs with one name would
     * share a history, a checkpoint and a folder of bad records.
     *
     * @param clashes is told of each such job
     */
    public List<JobDefinition> distinctJobs(Consumer<UsageException> clashes) {
        Map<String, Path> names = new HashMap<>();
        return jobs.stream()
                .map(job -> {
                    Path other = names.putIfAbsent(job.name(), job.file());
                    if (other == null) {
                        return job;
                    }
                    UsageException clash = new UsageException(other + " and " + job.file() + " are both the job "
                            + Words.quoted(job.name()) + "; give one another name");
                    clashes.accept(clash);
                    return JobDefinition.broken(job.file().toString(), job.file(), clash);
                })
                .toList();
    }

    private static void requireSources(List<Found> files, Set<String> overridden) {
        List<String> sources = files.stream()
                .flatMap(found -> Stream.ofNullable(found.rules()))
                .flatMap(rules -> rules.sources().stream())
                .distinct()
                .toList();
        for (String name : overridden) {
            if (!sources.contains(name)) {
                throw new UsageException(
                        "--source: no job has a source " + Words.quoted(name) + Spelling.hint(name, sources));
            }
        }
    }

    private static void warnOfSubfolders(Path folder, Set<Path> run, Set<Path> included, Consumer<String> warnings) {
        list(folder).stream()
                .filter(inner -> Files.isDirectory(inner)
                        && Files.isReadable(inner)
                        && ruleFiles(inner).stream()
                                .map(RuleFile::identity)
                                .anyMatch(file -> !run.contains(file) && !included.contains(file)))
                .forEach(
                        inner -> warnings.accept("the rule files in " + inner + " are left out; name that folder too"));
    }

    private static List<Path> requireRuleFiles(Path folder) {
        List<Path> files = ruleFiles(folder);
        if (files.isEmpty()) {
            throw new UsageException(folder + " has no .yaml or .yml file");
        }
        return files;
    }

    private static List<Path> ruleFiles(Path folder) {
        return list(folder).stream()
                .filter(file -> file.toString().matches("(?is).*\\.ya?ml"))
                .toList();
    }

    /** Lists a folder without its hidden entries. */
    private static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> !String.valueOf(entry.getFileName()).startsWith("."))
                    .map(Path::normalize)
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw RunException.of("list " + folder, e);
        }
    }
}
