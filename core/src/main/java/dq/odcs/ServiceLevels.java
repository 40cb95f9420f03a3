package dq.odcs;

import dq.Spelling;
import dq.Words;
import dq.value.Decimals;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Translates the latency of a contract's service-level agreement into freshness measures. */
final class ServiceLevels {
    /** The seconds in each unit, by a pattern for its spellings. A month is 31 days and a year 366, to raise no false alarm. */
    private static final Map<String, Integer> SECONDS = Map.of(
            "s|sec(ond)?s?",
            1,
            "m|min(ute)?s?",
            60,
            "h|hrs?|hours?",
            3600,
            "d|days?",
            86_400,
            "w|wks?|weeks?",
            604_800,
            "mo|months?",
            31 * 86_400,
            "y|yrs?|years?",
            366 * 86_400);

    private ServiceLevels() {}

    static void translate(ContractNode contract, List<Element> elements, Measures measures) {
        Set<String> others = new LinkedHashSet<>();
        for (ContractNode level : contract.items("slaProperties")) {
            String property = level.requireText("property");
            if (!property.matches("(?i)latency|ly|freshness")) {
                others.add(property);
                continue;
            }
            String named = level.text("element")
                    .or(() -> contract.text("slaDefaultElement"))
                    .orElse("");
            for (String reference : named.split(",", -1)) {
                find(elements, reference.strip())
                        .ifPresentOrElse(
                                element -> measures.add(
                                        measures.start(
                                                        level.text("id").orElse(element.label() + ".latency"),
                                                        "freshness",
                                                        element,
                                                        level)
                                                .put("column", element.column())
                                                .put("within", duration(level)),
                                        "the latency of " + element.label()),
                                () -> measures.skip(
                                        level,
                                        "the latency",
                                        named.isEmpty()
                                                ? "it names no element"
                                                : "the contract has no property " + Words.quoted(reference.strip())));
            }
        }
        if (!others.isEmpty()) {
            measures.skip(
                    contract.at("slaProperties"), Spelling.list(others), "of the service levels, dq checks latency");
        }
    }

    /** The object's name may be left out if the contract has only one. */
    private static Optional<Element> find(List<Element> elements, String reference) {
        return Element.find(elements, reference)
                .or(() -> Element.find(elements, elements.get(0).object() + "." + reference)
                        .filter(any ->
                                elements.stream().filter(Element::isObject).count() == 1));
    }

    private static String duration(ContractNode level) {
        String value = level.requireText("value").strip();
        String unit = Spelling.fold(level.text("unit").orElse(""));
        if (unit.isEmpty() && value.matches("P(\\d+D)?(T(?=\\d)(\\d+H)?(\\d+M)?(\\d+S)?)?")) {
            return Spelling.fold(value.replaceAll("[PT]", ""));
        }
        Optional<BigDecimal> seconds = SECONDS.entrySet().stream()
                .filter(known -> unit.matches(known.getKey()))
                .findAny()
                .flatMap(known -> Decimals.parse(value).map(BigDecimal.valueOf(known.getValue())::multiply));
        if (unit.matches("ms|[smhdw]") || (unit.isEmpty() && value.matches("[\\d.]+ ?(ms|[smhdw])"))) {
            return value + unit;
        }
        return seconds.map(total -> total.remainder(BigDecimal.valueOf(3600)).signum() == 0
                        ? total.longValue() / 3600 + "h"
                        : total.toPlainString() + "s")
                .orElseThrow(() -> level.mistake("a latency is a number with a unit such as d, h or minutes"));
    }
}
