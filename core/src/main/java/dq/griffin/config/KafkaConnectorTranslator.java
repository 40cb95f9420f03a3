package dq.griffin.config;

import dq.Spelling;
import dq.Words;
import dq.config.YamlBuilder;
import java.util.List;
import java.util.regex.Pattern;

/** Translates Griffin's {@code kafka} connector, whose settings are those of Kafka 0.8 or 0.10. */
final class KafkaConnectorTranslator {
    /** Settings to drop, because dq keeps its own offsets and reads bytes, or the current client lacks them. */
    private static final Pattern NOT_NEEDED = Pattern.compile("group\\.id|(enable\\.)?auto\\.commit.*|zookeeper\\..*"
            + "|(key|value)\\.deserializer|(key\\.)?serializer\\.class|consumer\\.(id|timeout\\.ms)|offsets\\..*"
            + "|fetch\\.message\\.max\\.bytes|socket\\.(timeout\\.ms|receive\\.buffer\\.bytes)|re(balance|fresh)\\..*");

    private KafkaConnectorTranslator() {}

    /** Translates the connector's settings into the source, and returns the topic's address. */
    static String read(GriffinKeys config, GriffinSource griffinSource) {
        GriffinKeys client = config.within("kafka.config");
        String servers = client.requireText("bootstrap.servers", "metadata.broker.list")
                .orElse("")
                .replaceAll("\\s|\\w+://", "");
        List<String> topics =
                ConnectorTranslator.split(config.requireText("topics").orElse(""));
        if (topics.size() > 1) {
            config.problem("several topics in one data source are not supported; name one");
        }
        for (String key : List.of("key.type", "value.type")) {
            config.text(key)
                    .filter(type -> !type.equals("java.lang.String"))
                    .ifPresent(type -> config.problem(key + " " + type + " is not supported; use java.lang.String"));
        }
        griffinSource.start = client.get("auto.offset.reset")
                .flatMap(value -> value.as(KafkaConnectorTranslator::start))
                .orElse("latest");
        griffinSource.readAs("text");
        YamlBuilder properties = new YamlBuilder(client.location());
        client.rest().stream()
                .filter(value -> !NOT_NEEDED.matcher(value.key()).matches())
                .forEach(value -> value.text().ifPresent(text -> properties.put(value.key(), text)));
        if (!properties.isEmpty()) {
            griffinSource.yaml.put("properties", properties);
        }
        return "kafka://" + servers + "/" + String.join(",", topics);
    }

    private static String start(String reset) {
        return switch (Spelling.fold(reset)) {
            case "largest", "latest" -> "latest";
            case "smallest", "earliest" -> "earliest";
            default ->
                throw new IllegalArgumentException(
                        "auto.offset.reset " + Words.quoted(reset) + " is not supported; use smallest or largest");
        };
    }
}
