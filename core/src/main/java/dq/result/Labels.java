package dq.result;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a rule file says about a job or a measure for the people who read its results. A text that is not given is "".
 */
public record Labels(String description, String owner, List<String> tags) {
    public static final Labels NONE = new Labels("", "", List.of());

    /** Reads the labels from a result's JSON, or from that of one of its measures. */
    static Labels in(Metrics json) {
        return new Labels(
                json.text("description").orElse(""), json.text("owner").orElse(""), json.texts("tags"));
    }

    /** Returns a measure's labels with what it inherits from its job: the tags, and the owner unless it has its own. */
    public Labels within(Labels job) {
        return new Labels(
                description,
                owner.isEmpty() ? job.owner : owner,
                Stream.concat(job.tags.stream(), tags.stream()).distinct().toList());
    }

    /** Returns whether the owner is one of these and a tag is one of those. An empty collection allows any. */
    public boolean matches(Collection<String> owners, Collection<String> someTags) {
        return (owners.isEmpty() || owners.contains(owner))
                && (someTags.isEmpty() || !Collections.disjoint(tags, someTags));
    }

    /** Returns the fields for a result's JSON. */
    public Metrics json() {
        Metrics json = new Metrics();
        if (!description.isEmpty()) {
            json.put("description", Metric.of(description));
        }
        if (!owner.isEmpty()) {
            json.put("owner", Metric.of(owner));
        }
        return tags.isEmpty() ? json : json.put("tags", Metric.ofTexts(tags));
    }

    /** Returns the labels on one line, as in "Ids are unique · owner platform · tags core, daily", or "". */
    public String line() {
        return Stream.of(
                        description.strip().replaceAll("\\s+", " "),
                        owner.isEmpty() ? "" : "owner " + owner,
                        tags.isEmpty() ? "" : (tags.size() == 1 ? "tag " : "tags ") + String.join(", ", tags))
                .filter(part -> !part.isEmpty())
                .collect(joining(" · "));
    }
}
