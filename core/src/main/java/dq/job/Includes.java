package dq.job;

import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.config.ConfigValue;
import dq.config.Node;
import dq.config.Problems;
import dq.odcs.Contract;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads a rule file together with the files that it includes. Its variables are not filled in yet. */
final class Includes {
    /** The keys whose lists are joined. Of any other key but {@code sources}, one value is kept. */
    private static final Set<String> LISTS = Set.of("measures", "sinks", "alerts", "tags", "mask");

    /** The real paths of the files that have been read, so that a file which two others include is merged once. */
    final Set<Path> read = new LinkedHashSet<>();

    /** What the data contracts among the files cannot run. */
    final List<String> notes = new ArrayList<>();

    private final RuleFile.Settings settings;
    private final Problems problems = new Problems();

    Includes(RuleFile.Settings settings) {
        this.settings = settings;
    }

    /** Returns the merged rules, or throws a {@link UsageException}. */
    Node merge(Path file, Node parsed) {
        read.add(RuleFile.identity(file));
        Map<String, String> addresses = new HashMap<>();
        settings.overrides()
                .forEach((name, given) -> addresses.put(name, given.address().toString()));
        Node merged = merge(List.of(file), parsed, addresses);
        problems.throwIfAny();
        return merged;
    }

    /**
     * Merges the last file of a chain, in which each file includes the next.
     *
     * @param replaced by source, the addresses that come from the command line or from a file further up the chain
     */
    private Node merge(List<Path> chain, Node parsed, Map<String, String> replaced) {
        Path file = chain.get(chain.size() - 1);
        if (Contract.recognises(parsed)) {
            Contract contract = new Contract(
                    parsed,
                    JobReader.folderOf(file),
                    settings.variables(),
                    settings.server(),
                    replaced,
                    settings.sql());
            notes.addAll(contract.notRun());
            return contract.rules();
        }
        if (!(parsed instanceof Node.Mapping own)) {
            if (chain.size() > 1) {
                problems.add(parsed.location(), "an included file must hold keys and values, such as measures");
            }
            return parsed;
        }
        Map<String, String> ownSources = new HashMap<>(replaced);
        if (own.at("sources").orElse(null) instanceof Node.Mapping sources) {
            sources.entries()
                    .forEach(source -> ownSources.putIfAbsent(
                            source.key(),
                            source.value().at("from").orElse(source.value()) instanceof Node.Scalar from
                                    ? settings.variables().fill(from.text())
                                    : ""));
        }
        Node.Mapping merged = own.without(key -> key.startsWith("x-") || key.equals("include"));
        Node.Mapping included = new Node.Mapping(List.of(), own.location());
        for (Node name : own.entries().stream()
                .filter(entry -> entry.key().equals("include"))
                .flatMap(entry -> entry.value().items().stream())
                .toList()) {
            ConfigValue value = new ConfigValue("include", settings.variables().expand(name, problems), problems);
            Optional<Path> other =
                    value.as(text -> JobReader.folderOf(file).resolve(text).normalize());
            if (other.isPresent()
                    && isNew(chain, other.get(), value)
                    && merge(
                                    Stream.concat(chain.stream(), other.stream())
                                            .toList(),
                                    ConfigValue.parse(other.get()),
                                    ownSources)
                            instanceof Node.Mapping more) {
                refuseConflicts(included, more, merged);
                included = join(included, withOwnedMeasures(more).without("name"::equals));
            }
        }
        return join(included, merged);
    }

    /** Gives a file's owner to its measures, which would otherwise take that of the file that includes them. */
    private static Node.Mapping withOwnedMeasures(Node.Mapping file) {
        Node owner = file.at("owner").orElse(null);
        Node measures = file.at("measures").orElse(null);
        if (owner == null || measures == null) {
            return file;
        }
        return file.with(
                "measures",
                new Node.Sequence(
                        measures.items().stream()
                                .map(item -> item instanceof Node.Mapping keys
                                                && keys.at("owner").isEmpty()
                                        ? keys.with("owner", owner)
                                        : item)
                                .toList(),
                        measures.location()));
    }

    private boolean isNew(List<Path> chain, Path file, ConfigValue at) {
        if (!Files.isRegularFile(file)) {
            at.problem("there is no file " + file + " to include");
            return false;
        }
        Path identity = RuleFile.identity(file);
        if (chain.stream().map(RuleFile::identity).anyMatch(identity::equals)) {
            at.problem("the includes form a cycle: "
                    + chain.stream().map(step -> step + " → ").collect(joining()) + file);
        }
        return read.add(identity);
    }

    /** Reports what two included files both set, unless the including file decides it. */
    private void refuseConflicts(Node.Mapping earlier, Node.Mapping later, Node own) {
        for (Node.Entry entry : later.entries()) {
            Node other = earlier.at(entry.key()).orElse(null);
            if (entry.key().equals("sources")
                    && other instanceof Node.Mapping sources
                    && entry.value() instanceof Node.Mapping more) {
                more.entries()
                        .forEach(source -> refuseConflict(
                                sources, source, own.at("sources").orElse(new Node.Empty(own.location()))));
            } else if (!LISTS.contains(entry.key())) {
                refuseConflict(earlier, entry, own);
            }
        }
    }

    private void refuseConflict(Node.Mapping earlier, Node.Entry entry, Node own) {
        earlier.at(entry.key())
                .filter(other -> own.at(entry.key()).isEmpty())
                .ifPresent(other -> problems.add(
                        entry.location(),
                        Words.quoted(entry.key()) + " is also in "
                                + other.location().file() + "; remove one, or set it in the file that includes both"));
    }

    /** Adds the included keys to a file's own, which take precedence. */
    private static Node.Mapping join(Node.Mapping included, Node.Mapping own) {
        Node.Mapping joined = own;
        for (Node.Entry entry : included.entries()) {
            Node mine = own.at(entry.key()).orElse(null);
            if (mine != null && LISTS.contains(entry.key())) {
                joined = joined.with(
                        entry.key(), new Node.Sequence(concat(entry.value().items(), mine.items()), mine.location()));
            } else if (entry.key().equals("sources")
                    && mine instanceof Node.Mapping sources
                    && entry.value() instanceof Node.Mapping more) {
                Node.Mapping all = new Node.Mapping(
                        concat(more.without(sources.keys()::contains).entries(), sources.entries()),
                        sources.location());
                for (Node.Entry source : sources.entries()) {
                    // An included source without an address, as in a contract, only lends its other keys.
                    if (more.at(source.key()).orElse(null) instanceof Node.Mapping lent
                            && lent.at("from").isEmpty()) {
                        all = all.with(source.key(), join(lent, (Node.Mapping)
                                new ConfigValue("", source.value(), new Problems())
                                        .asSectionWith("from")
                                        .node()));
                    }
                }
                joined = joined.with("sources", all);
            } else if (mine == null) {
                joined = new Node.Mapping(concat(joined.entries(), List.of(entry)), own.location());
            }
        }
        return joined;
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
