package dq.mongodb;

import static java.util.Objects.requireNonNull;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoTimeoutException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import dq.RunException;
import dq.UsageException;
import dq.Words;
import dq.config.Section;
import dq.io.Address;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.bson.BSONException;

/** A collection's address: MongoDB's own connection string, with {@code DATABASE.COLLECTION} as its path. */
final class CollectionAddress {
    private static final String FORM =
            "a collection's address is mongodb://HOST:PORT/DATABASE.COLLECTION, with %XX for signs in a password";

    private final Address.ConnectorAddress address;

    CollectionAddress(Address address) {
        this.address = (Address.ConnectorAddress) address;
    }

    /** Checks only the form of the address, because parsing it would look up the hosts of mongodb+srv. */
    void check(Section keys) {
        if (!address.text().matches("(?s)mongodb(\\+srv)?://[^/]+/[^./?]+\\.[^?]+(\\?.*)?")) {
            keys.problem(FORM);
        }
    }

    /** Connects, does the work, and disconnects. No error message holds the password. */
    void use(String verb, BiConsumer<MongoDatabase, String> work) {
        ConnectionString parsed;
        try {
            parsed = new ConnectionString(address.text());
        } catch (IllegalArgumentException e) {
            throw new UsageException(address + " is not valid; " + FORM);
        } catch (MongoException e) {
            throw failure(verb, e);
        }
        MongoClientSettings settings = MongoClientSettings.builder()
                .applyToClusterSettings(cluster -> cluster.serverSelectionTimeout(10, TimeUnit.SECONDS))
                .applyToSocketSettings(socket -> socket.readTimeout(30, TimeUnit.MINUTES))
                .applicationName("dq")
                .applyConnectionString(parsed)
                .build();
        try (MongoClient client = MongoClients.create(settings)) {
            work.accept(
                    client.getDatabase(requireNonNull(parsed.getDatabase())), requireNonNull(parsed.getCollection()));
        } catch (MongoException | BSONException e) {
            throw failure(verb, e);
        }
    }

    private RunException failure(String verb, RuntimeException cause) {
        String reason = cause instanceof MongoTimeoutException
                ? "MongoDB does not answer. Check that it is up, and whether the address needs ?tls=true or ?directConnection=true"
                : cause instanceof MongoSecurityException
                        ? "the login was refused; if the user belongs to another database, add ?authSource=admin"
                        : cause instanceof MongoCommandException refusal
                                ? refusal.getErrorMessage()
                                : Words.reason(cause);
        return new RunException("Cannot " + verb + " " + address + ": " + reason);
    }
}
