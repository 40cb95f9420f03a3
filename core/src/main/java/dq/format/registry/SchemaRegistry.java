package dq.format.registry;

import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.http.HttpCredentials;
import dq.io.Address;
import dq.spi.ValueDecoder;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads a source's {@code registry} key. */
public final class SchemaRegistry {
    public static final Key KEY = Key.of(
            "registry",
            Key.Mapping.orText(Key.join(
                    HttpCredentials.KEYS,
                    Key.text("url", "The address of the registry.").mandatory(),
                    Key.flag("keys", "Whether the Kafka keys are framed too. Default: detected."),
                    Key.text("logical-cluster", "For a bearer token, Confluent Cloud's id of the registry."),
                    Key.text("identity-pool-id", "For a bearer token, Confluent Cloud's identity pool."),
                    Key.of(
                            "use-id",
                            Key.Choice.of(ApicurioApi.IdKind.class),
                            "Which of Apicurio's ids a value starts with."))),
            "The schema registry of a topic.");

    private static final String FORM =
            "a registry's address is http://HOST:PORT or https://USER:PASSWORD@HOST:PORT, with %XX for signs in the password";

    private static final Duration RETRY_TIMEOUT = Duration.ofSeconds(10);

    private SchemaRegistry() {}

    /** Returns a supplier of decoders if the source has a registry. The values' schemas must be of the given format. */
    public static Optional<Supplier<ValueDecoder>> configure(Section source, Path base, String topic, String format) {
        return source.get(KEY.name())
                .flatMap(entry -> entry.asSectionWith("url").section(keys -> {
                    Optional<Address.Web> address =
                            keys.require("url").flatMap(value -> value.as(text -> Address.Web.parse(text, FORM)));
                    if (address.isEmpty()) {
                        keys.ignoreRemainingKeys();
                    }
                    return address.map(web -> decoders(web, keys, base, topic, format));
                }));
    }

    private static Supplier<ValueDecoder> decoders(
            Address.Web web, Section keys, Path base, String topic, String format) {
        HttpCredentials credentials = HttpCredentials.read(web, keys, base, "Basic");
        Map<String, String> headers = new HashMap<>();
        header(keys, "logical-cluster").ifPresent(id -> headers.put("target-sr-cluster", id));
        header(keys, "identity-pool-id").ifPresent(id -> headers.put("Confluent-Identity-Pool-Id", id));
        Boolean framedKeys = keys.get("keys").flatMap(ConfigValue::flag).orElse(null);
        ApicurioApi.IdKind ids = keys.get("use-id")
                .flatMap(value -> value.choice(ApicurioApi.IdKind.class))
                .orElse(null);
        boolean apicurio = web.server().getPath().matches(".*/apis/registry/v[23]");
        if (!apicurio) {
            keys.refuse("goes with " + ApicurioApi.ADDRESS, "use-id");
        }
        return () -> {
            RegistryClient client = new RegistryClient(web.server(), credentials, headers, RETRY_TIMEOUT);
            RegistryApi api = apicurio
                    ? new ApicurioApi(client, web.server().getPath().endsWith("3"), ids, format)
                    : new ConfluentApi(client, topic);
            return new FramedDecoder(new SchemaCache(api, InstantSource.system()), api, format, framedKeys);
        };
    }

    private static Optional<String> header(Section keys, String key) {
        return keys.get(key).flatMap(value -> value.as(text -> HttpCredentials.headerValue(key, text)));
    }
}
