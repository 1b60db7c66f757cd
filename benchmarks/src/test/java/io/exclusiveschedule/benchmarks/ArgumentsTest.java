package io.exclusiveschedule.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArgumentsTest {

    @Test
    void onlyTakesStoresAndWorkloadsInAnyCase() {
        Arguments arguments = parse("--only=Postgres,REDIS,cycle");

        assertThat(arguments.stores()).containsExactly(Store.POSTGRESQL, Store.REDIS);
        assertThat(arguments.workloads()).containsExactly(Workload.CYCLE);
    }

    @Test
    void theAspectAloneStartsNoServer() {
        assertThat(parse("--only aspect").stores()).containsExactly(Store.MEMORY);
    }

    @Test
    void anAddressNarrowsTheRunToThatServer() {
        Arguments arguments = parse("--quick --redis host:6380");

        assertThat(arguments.stores()).containsExactly(Store.REDIS);
        assertThat(arguments.addresses()).containsEntry(Store.REDIS, "redis://host:6380");
        assertThat(arguments.plan()).isEqualTo(Plan.QUICK);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --fast                                | Unknown option --fast
            redis://:secret@host                  | A value has no option
            --only                                | --only needs a value
            --only --quick                        | --only needs a value
            --only oracle                         | which is no store or workload
            --only h2,limit                       | nothing to measure
            --quick --only limit                  | does not search for the limit
            --h2 jdbc:h2:mem:x;PASSWORD=secret    | begins with jdbc:h2:tcp://
            --postgresql host:5432                | begins with jdbc:postgresql:
            --redis redis-sentinel://:secret@host | takes one server
            --redis a --redis b                   | given twice
            """)
    void badInputGetsTheCureAndNoPasswordIsRepeated(String line, String message) {
        assertThatThrownBy(() -> parse(line))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("secret");
    }

    private static Arguments parse(String line) {
        return Arguments.parse(List.of(line.split(" ")), Path.of("out"));
    }
}
