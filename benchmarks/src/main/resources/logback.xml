<configuration>
  <appender name="errors" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <filter class="io.exclusiveschedule.benchmarks.PlannedFailure$Unlogged"/>
    <encoder>
      <pattern>%level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <!-- The search for a backend's limit loses leases by the thousand, each with a warning. The report counts them. -->
  <root level="ERROR">
    <appender-ref ref="errors"/>
  </root>
</configuration>
