package io.exclusiveschedule.rules;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the arrows of the architecture page: none runs back up. */
class RoomsTest {

    private static final String CORE = Published.ROOT_PACKAGE + ".internal.";

    @ParameterizedTest(name = "{0} does not use {1}")
    @CsvSource({
        "io.exclusiveschedule, ~internal..",
        "~internal.record, ~internal.lease ~internal.schedule ~internal.keys ~internal.history ~internal.status",
        "~internal.lease, ~internal.schedule ~internal.keys ~internal.history ~internal.status",
        "~internal.schedule, ~internal.keys ~internal.history ~internal.status",
        "~internal.keys, ~internal.history ~internal.status",
        "^scan, ^settings ^declare ^runtime ^check ^guard ^trigger ^observe ^operate",
        "^settings, ^scan ^declare ^runtime ^check ^guard ^trigger ^observe ^operate",
        "^declare, ^runtime ^check ^guard ^trigger ^observe ^operate",
        "^runtime, ^check ^guard ^trigger ^observe ^operate",
        "^check, ^guard ^trigger ^observe ^operate",
        "^guard, ^trigger ^observe ^operate",
        "^trigger, ^guard ^observe ^operate",
        "^observe, ^guard ^operate"
    })
    void noImportRunsBackUp(String room, String above) {
        noClasses()
                .that()
                .resideInAPackage(packageOf(room))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packagesOf(above))
                .check(Published.CLASSES);
    }

    @Test
    void backendsAndTheirContractUseOnlyThePublicSpi() {
        noClasses()
                .that()
                .resideInAnyPackage(packagesOf("~jdbc.. ~redis.. ~redisson.. ~mongo.. ~shedlock.. ~test.."))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packagesOf("~internal.. ~spring.internal.."))
                .check(Published.CLASSES);
    }

    @Test
    void noFilesOfTheCoreFormACircle() {
        slices().assignedFrom(new ByFile()).should().beFreeOfCycles().check(Published.CLASSES);
    }

    private static String[] packagesOf(String rooms) {
        return Arrays.stream(rooms.split(" ")).map(RoomsTest::packageOf).toArray(String[]::new);
    }

    private static String packageOf(String room) {
        return room.replace("^", "~spring.internal.").replace("~", "io.exclusiveschedule.");
    }

    private static final class ByFile implements SliceAssignment {
        @Override
        public SliceIdentifier getIdentifierOf(JavaClass type) {
            return type.getName().startsWith(CORE)
                    ? SliceIdentifier.of(type.getName().substring(CORE.length()).replaceFirst("\\$.*", ""))
                    : SliceIdentifier.ignore();
        }

        @Override
        public String getDescription() {
            return "the files of " + CORE + ".";
        }
    }
}
