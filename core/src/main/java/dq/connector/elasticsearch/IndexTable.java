package dq.connector.elasticsearch;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dq.Json;
import dq.RunException;
import dq.Spelling;
import dq.Words;
import dq.config.ConfigValue;
import dq.config.Section;
import dq.engine.Projection;
import dq.http.Endpoint;
import dq.http.HttpCredentials;
import dq.http.IndexResponse;
import dq.io.Address;
import dq.result.Positions;
import dq.spi.DataSource;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.value.StoredColumn;
import dq.value.StoredType;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads the documents of an index with the scroll API, which Elasticsearch and OpenSearch share. A scroll sees the
 * index as it was at the start. A page request is never retried, because the server may have moved to the next page.
 */
final class IndexTable implements DataSource.Unsplit {
    private static final int PAGE = 2000;
    private static final String KEEP = "5m";
    private static final String WITH_VECTORS = "{\"exclude_vectors\":false}";
    private static final int BAD_REQUEST = 400;
    private static final Duration RETRY_TIMEOUT = Duration.ofSeconds(2);

    private final Address.Index index;
    private final HttpCredentials credentials;
    private final String query;

    private IndexTable(Address.Index index, HttpCredentials credentials, String query) {
        this.index = index;
        this.credentials = credentials;
        this.query = query;
    }

    static IndexTable of(Address.Index index, Section keys, Path base) {
        return new IndexTable(
                index,
                HttpCredentials.read(index.web(), keys, base),
                keys.get("query").flatMap(ConfigValue::text).orElse(""));
    }

    @Override
    public Optional<Positions> positions() {
        return Optional.of(Positions.inTable(index.name()));
    }

    @Override
    public List<StoredColumn> metadataColumns(Projection columns) {
        return columns.paths().stream()
                .filter(path -> Spelling.fold(path).matches("_id|_index|_routing"))
                .map(path -> new StoredColumn(path, StoredType.Scalar.UNKNOWN))
                .toList();
    }

    @Override
    public void read(ScanRequest request, RowWriter rows) {
        Endpoint server = new Endpoint(index.server(), credentials, "read " + index);
        String search =
                "/%s/_search?scroll=%s&allow_no_indices=false&allow_partial_search_results=false&rest_total_hits_as_int=true"
                        .formatted(Endpoint.encoded(index.name()), KEEP);
        // Elasticsearch 9.2 omits vectors from _source unless asked for them, and other servers reject that option.
        Map<String, Set<String>> terms =
                terms(server, request.columns().reread().keys());
        Endpoint.Reply first =
                server.sendWithRetries(post(server, search, firstRequest(WITH_VECTORS, terms)), RETRY_TIMEOUT);
        if (first.status() == BAD_REQUEST) {
            first = server.sendWithRetries(post(server, search, firstRequest("true", terms)), RETRY_TIMEOUT);
        }
        IndexPage page = new IndexPage(rows, metadataColumns(request.columns()));
        try {
            read(server, first, page);
            long total = page.total;
            long read = page.hits;

            while (page.hits > 0 && read < total) {
                String next = Json.objectOf(List.of("scroll", "scroll_id"), new String[] {KEEP, page.scroll});
                read(server, server.sendWithRetries(post(server, "/_search/scroll", next), Duration.ZERO), page);
                read += page.hits;
                rows.progress(read, total);
            }
            if (read != total) {
                throw server.failure(
                        "it sent " + Words.number(read) + " of " + Words.count(total, "document") + "; run again");
            }
        } finally {
            if (!page.scroll.isEmpty()) {
                release(server, page.scroll);
            }
        }
    }

    /**
     * Returns the wanted keys by the fields that find them exactly. A terms query on any other field, such as an analysed
     * text, would lose documents, which would then look deleted.
     */
    private Map<String, Set<String>> terms(Endpoint server, Map<String, Set<String>> keys) {
        Map<String, Set<String>> terms = new HashMap<>();
        keys.forEach((column, texts) -> Stream.of(column, column + ".keyword")
                .filter(field -> field.equals("_id") || findsExactly(server, field, texts))
                .findFirst()
                .ifPresent(field -> terms.put(field, texts)));
        return terms;
    }

    private boolean findsExactly(Endpoint server, String field, Set<String> texts) {
        String path = "/%s/_mapping/field/%s".formatted(Endpoint.encoded(index.name()), Endpoint.encoded(field));
        Endpoint.Reply reply = server.sendWithRetries(server.request(path).GET().build(), RETRY_TIMEOUT);
        try {
            JsonNode indexes = new ObjectMapper().readTree(reply.body());
            return reply.isSuccess()
                    && indexes.valueStream().allMatch(each -> {
                        JsonNode mapping = each.path("mappings")
                                .path(field)
                                .path("mapping")
                                .valueStream()
                                .findFirst()
                                .orElse(each);
                        String type = mapping.path("index").asBoolean(true)
                                ? mapping.path("type").asText()
                                : "";
                        int longest = mapping.path("ignore_above").asInt(Integer.MAX_VALUE);
                        return texts.stream()
                                .allMatch(text -> type.equals("keyword")
                                        ? text.length() <= longest
                                        : type.matches("long|integer")
                                                && text.matches(type.equals("long") ? "-?\\d{1,18}" : "-?\\d{1,9}"));
                    });
        } catch (JsonProcessingException e) {
            return false;
        }
    }

    private String firstRequest(String source, Map<String, Set<String>> terms) {
        return Json.text(json -> {
            json.writeStartObject();
            json.writeNumberField("size", PAGE);
            json.writeStringField("sort", "_doc");
            json.writeFieldName("_source");
            json.writeRawValue(source);
            if (query.isBlank() && terms.isEmpty()) {
                return;
            }
            json.writeObjectFieldStart("query");
            if (!terms.isEmpty()) {
                json.writeObjectFieldStart("bool");
                json.writeArrayFieldStart("filter");
                for (Map.Entry<String, Set<String>> field : terms.entrySet()) {
                    json.writeRawValue(new ObjectMapper().writeValueAsString(Map.of("terms", Map.ofEntries(field))));
                }
                if (query.isBlank()) {
                    return;
                }
                json.writeStartObject();
            }
            json.writeObjectFieldStart("query_string");
            json.writeStringField("query", query);
        });
    }

    private static HttpRequest post(Endpoint server, String path, String json) {
        return server.request(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build();
    }

    private static void read(Endpoint server, Endpoint.Reply reply, IndexPage page) {
        if (!reply.isSuccess()) {
            throw server.failure(IndexResponse.read(reply).describe());
        }
        try {
            page.read(reply.body());
        } catch (IOException e) {
            throw server.failure(
                    e instanceof JsonProcessingException
                            ? "the answer is not that of a search"
                            : String.valueOf(e.getMessage()));
        }
    }

    private static void release(Endpoint server, String scroll) {
        String body = Json.objectOf(List.of("scroll_id"), new String[] {scroll});
        try {
            server.sendWithRetries(
                    server.request("/_search/scroll")
                            .header("Content-Type", "application/json")
                            .method("DELETE", HttpRequest.BodyPublishers.ofString(body))
                            .build(),
                    Duration.ZERO);
        } catch (RunException gone) {
            // The server drops the scroll by itself after a while.
        }
    }
}
