package dq.odcs;

import dq.Words;
import dq.config.ConfigValue;
import dq.config.Node;
import dq.config.Problems;
import dq.config.Variables;
import dq.config.YamlBuilder;
import dq.io.Address;
import dq.schedule.Schedule;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A data contract, translated into a rule file. Each object of its schema becomes a source of the same name. */
public final class Contract {
    private final ContractNode contract;
    private final Measures measures;
    private final YamlBuilder rules;

    public static boolean recognises(Node file) {
        return new ContractNode(file).text("kind").orElse("").equals("DataContract");
    }

    /**
     * Translates a contract whose variables have not been filled in.
     *
     * @param folder the contract's folder
     * @param server the name of the server to read, or null if there is only one
     * @param addresses by the names of objects, the addresses that replace those of the server
     * @throws UsageException if the contract breaks the standard, or dq cannot read its server
     */
    public Contract(
            Node file,
            Path folder,
            Variables variables,
            @Nullable String server,
            Map<String, String> addresses,
            Problems.Sql sql) {
        contract = new ContractNode(file);
        measures = new Measures(variables, sql);
        String version = contract.text("apiVersion").orElse("v3");
        if (!version.matches("v?3\\b.*")) {
            throw contract.at("apiVersion")
                    .mistake("dq reads version 3 of the Open Data Contract Standard, not " + Words.quoted(version));
        }
        List<List<Element>> objects =
                contract.items("schema").stream().map(Element::allIn).toList();
        if (objects.isEmpty()) {
            throw contract.mistake("the contract has no schema, so there is nothing to check");
        }
        List<Element> elements = objects.stream().flatMap(List::stream).toList();
        elements.forEach(element -> measures.addSource(element.object()));
        YamlBuilder sources = new YamlBuilder(contract.location());
        for (List<Element> own : objects) {
            Element object = own.get(0);
            if (sources.node().at(object.object()).isPresent()) {
                throw object.node().mistake("two objects are called " + Words.quoted(object.object()));
            }
            String replaced = addresses.get(object.object());
            Server from = replaced == null ? Server.of(contract, server, variables) : null;
            YamlBuilder source = Server.addOwnKeys(
                    object.node(),
                    from == null
                            ? new YamlBuilder(object.node().location())
                            : from.source(object.node(), objects.size() == 1, folder));
            ContractNode keys = new ContractNode(source.node());
            String address = replaced != null
                    ? replaced
                    : keys.requireText("from")
                            + keys.text("format").map(format -> " " + format).orElse("");
            YamlBuilder types = ObjectSchema.translate(own, address, version, measures);
            sources.put(object.object(), types.isEmpty() ? source : source.put("types", types));
            QualityQuery queries =
                    new QualityQuery(from != null && from.isDatabase() ? from : null, elements, sources, measures);
            own.forEach(element -> element.node()
                    .items("quality")
                    .forEach(rule -> new QualityRule(rule, element, measures).translate(elements, queries)));
        }
        Relationships.translate(elements, measures);
        ServiceLevels.translate(contract, elements, measures);
        rules = labels().put("sources", sources).putAll("measures", measures.all);
        addSchedule(elements, folder);
    }

    private YamlBuilder labels() {
        YamlBuilder labels = new YamlBuilder(contract.location());
        contract.text("name").or(() -> contract.text("id")).ifPresent(name -> labels.put("name", name));
        contract.at("description")
                .text("purpose")
                .or(() -> contract.text("description"))
                .ifPresent(text -> labels.put("description", Variables.escape(text.strip())));
        ContractNode team = contract.at("team");
        // In version 3.0, the team is a list of its members.
        team.text("name")
                .or(() -> Stream.concat(team.items().stream(), team.items("members").stream())
                        .filter(member -> member.text("role").orElse("").matches("(?i).*owner")
                                && member.text("dateOut").isEmpty())
                        .flatMap(member -> member.text("username").stream())
                        .findFirst())
                .ifPresent(owner -> labels.put("owner", owner));
        return contract.texts("tags").isEmpty() ? labels : labels.putTexts("tags", contract.texts("tags"));
    }

    /** The standard schedules each rule, and dq a whole job. So the job takes the first cron schedule. */
    private void addSchedule(List<Element> elements, Path folder) {
        elements.stream()
                .flatMap(element -> element.node().items("quality").stream())
                .filter(rule -> rule.text("scheduler").orElse("").equalsIgnoreCase("cron"))
                .map(rule -> rule.at("schedule").node())
                .filter(cron -> {
                    Problems problems = new Problems();
                    Schedule.read(new ConfigValue("schedule", cron, problems), folder, new Address.File(folder));
                    return problems.isEmpty();
                })
                .findFirst()
                .ifPresent(cron -> rules.put("schedule", cron));
    }

    public Node.Mapping rules() {
        return rules.node();
    }

    /** Returns a line for each rule that cannot run, with the reason. */
    public List<String> notRun() {
        return List.copyOf(measures.notRun);
    }
}
