package io.exclusiveschedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

/** These names are stored data. A change here strands what earlier releases wrote. */
class RecordNamesTest {

    private static String key(String job, String key) {
        return LockSpec.named(job).withKey(key).name();
    }

    @Test
    void namesAreReadableAndNoUserCanChooseOne() {
        assertThat(key("billing", "acme/eu")).isEqualTo(" key:billing/acme/eu");
        assertThat(key("billing/acme%", "eu")).isEqualTo(" key:billing%2Facme%25/eu");
        assertThat(RecordNames.reserved("schedule", "billing")).isEqualTo(" schedule:billing");
        assertThat(RecordNames.hash("abc")).isEqualTo("ba7816bf8f01cfea414140de5dae2223");
        assertThatThrownBy(() -> LockSpec.named(key("billing", "acme"))).hasMessageContaining("blank");
    }

    @Test
    void aLongNameEndsInAHashAndMeetsNoOther() {
        String job = "\uD83D\uDE00".repeat(200);
        String cut = key(job, "k".repeat(1_000));
        String lookAlike = cut.substring(RecordNames.keyPrefix(job).length());

        assertThat(List.of(cut, key(job, "k".repeat(999)), key(job, lookAlike)))
                .doesNotHaveDuplicates()
                .allMatch(name -> name.codePointCount(0, name.length()) == 200)
                .allMatch(name -> name.startsWith(RecordNames.keyPrefix(job)));
    }
}
