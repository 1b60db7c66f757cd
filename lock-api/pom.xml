<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.exclusiveschedule</groupId>
    <artifactId>exclusive-schedule</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lock-api</artifactId>
  <name>lock-api</name>
  <description>The LockProvider SPI, the runner and the lease. No Spring.</description>

  <dependencies>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- mvn -Dquick -Pmutation -pl lock-api test-compile pitest:mutationCoverage -->
    <profile>
      <id>mutation</id>
      <properties>
        <histories>100</histories>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.20.4</version>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <configuration>
              <targetClasses>
                <param>io.exclusiveschedule.internal.record.*</param>
                <param>io.exclusiveschedule.internal.schedule.Deployment</param>
                <param>io.exclusiveschedule.internal.schedule.Following</param>
                <param>io.exclusiveschedule.internal.schedule.Intervals</param>
                <param>io.exclusiveschedule.internal.schedule.Known</param>
                <param>io.exclusiveschedule.internal.schedule.Machine</param>
                <param>io.exclusiveschedule.internal.schedule.OwedTicks</param>
                <param>io.exclusiveschedule.internal.schedule.Plan</param>
                <param>io.exclusiveschedule.internal.schedule.Planner</param>
                <param>io.exclusiveschedule.internal.schedule.Situation</param>
              </targetClasses>
              <targetTests>
                <param>io.exclusiveschedule.internal.record.*Test</param>
                <param>io.exclusiveschedule.internal.schedule.*Test</param>
                <param>io.exclusiveschedule.simulation.*Test</param>
              </targetTests>
              <jvmArgs>
                <arg>-Dhistories=${histories}</arg>
                <arg>-Xmx512m</arg>
              </jvmArgs>
              <!-- A JVM can crash when a record class is redefined again and again, so each mutant gets its own. -->
              <mutationUnitSize>1</mutationUnitSize>
              <threads>2</threads>
              <outputFormats>HTML,CSV</outputFormats>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
