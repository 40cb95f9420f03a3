package dq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class IdSetTest {
    private static IdSet of(List<Integer> starts, Set<Long> plain) {
        IdSet ids = new IdSet();
        for (int start : starts) {
            ids.add(start, start + 1L + start % 5);
            LongStream.rangeClosed(start, start + start % 5).forEach(plain::add);
        }
        return ids;
    }

    @Property(seed = "3", tries = 200)
    void behavesAsASet(
            @ForAll @Size(max = 12) List<@IntRange(max = 50) Integer> a,
            @ForAll @Size(max = 12) List<@IntRange(max = 50) Integer> b) {
        Set<Long> left = new TreeSet<>();
        Set<Long> right = new TreeSet<>();
        IdSet both = IdSet.parse(of(a, left).intersection(of(b, right)).toString());
        left.retainAll(right);
        assertThat(LongStream.range(0, 60).filter(both::contains).boxed()).containsExactlyElementsOf(left);
    }
}
