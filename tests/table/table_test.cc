#include "ingate/table/table.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include <arrow/io/file.h>
#include <parquet/file_writer.h>
#include <parquet/schema.h>

#include "ingate/io/files.h"
#include "ingate/schema/schema.h"
#include "support/testing.h"
#include "table/faults.h"

namespace ingate {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSubsetOf;
using testing::IsSupersetOf;

constexpr WriteMode kAppend = WriteMode::kAppend;
constexpr WriteMode kOverwrite = WriteMode::kOverwrite;

TableWrite WriteTo(const std::string& table, WriteMode mode = kAppend) {
  return {.destination = table,
          .quarantine = table + "_quarantine",
          .mode = mode,
          .schema = Must(ParseSchema("id INT NOT NULL, name STRING, day STRING")),
          .partition_by = {"day"},
          .run_id = "r"};
}

/// Loads a delivery, unless the table holds it, as stand-ins for Parquet files: one in a partition
/// that all share, one in its own, and one in the quarantine.
Status Load(const TableWrite& write, const std::string& delivery) {
  ARROW_ASSIGN_OR_RAISE(const auto transaction, Transaction::Begin(write));
  const std::string value = "\"<" + delivery + ">\"";
  for (const std::string& record : transaction->held_runs()) {
    if (record.find(value) != std::string::npos) return Status::OK();
  }
  ARROW_ASSIGN_OR_RAISE(const std::string clean, transaction->StageClean());
  std::ofstream(clean + "/0") << delivery << "1";
  std::ofstream(clean + "/1") << delivery << "2";
  ARROW_ASSIGN_OR_RAISE(const std::string quarantine, transaction->StageQuarantine());
  std::ofstream(quarantine + "/0") << delivery;
  return transaction->Commit({{"0", "day=all", 1, 2}, {"1", "day=" + delivery, 1, 2}},
                             {{"0", "", 1, 1}}, "{\"delivery\": " + value + "}");
}

/// The paths within `folder` of all files and folders.
Names Tree(const std::string& folder) {
  Names paths;
  if (!Exists(folder)) return paths;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    paths.push_back(entry.path().string().substr(folder.size() + 1));
  }
  std::ranges::sort(paths);
  return paths;
}

/// What a glob for Parquet files finds.
Names Rows(const std::string& folder) {
  Names rows;
  for (const std::string& path : Tree(folder)) {
    if (path.ends_with(".parquet")) rows.push_back(ReadFile(folder + "/" + path));
  }
  std::ranges::sort(rows);
  return rows;
}

pid_t Spawn(const std::function<Status()>& task) {
  const pid_t child = fork();
  if (child != 0) return child;
  const Status status = task();
  if (!status.ok()) status.Warn();
  _exit(status.ok() ? 0 : 1);
}

int ExitStatusOf(pid_t child) {
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/// Whether the run got as far as the step.
bool LoadWithFault(const TableWrite& write, const std::string& delivery, Fault fault, int step,
                   Status* status) {
  const auto load = [&] {
    ArmFault(fault, step);
    return Load(write, delivery);
  };
  if (fault == Fault::kDie) return ExitStatusOf(Spawn(load)) == kDiedStatus;
  *status = load();
  return DisarmFault();
}

class TableTest : public testing::Test {
 protected:
  /// Leaves `delivery` staged, either just before its commit point or just after it.
  void KillAtCommit(const std::string& delivery, bool committed) {
    const pid_t child = Spawn([&] {
      ArmFault(Fault::kDie, committed ? 1 : 0, "rename");
      return Load(WriteTo(destination), delivery);
    });
    ASSERT_EQ(ExitStatusOf(child), kDiedStatus);
  }

  TempFolder temp;
  const std::string destination = temp / "t";
  const std::string rejects = temp / "t_quarantine";
};

TEST_F(TableTest, AppendsThenOverwrites) {
  for (const char* delivery : {"a", "b", "a"}) Must(Load(WriteTo(destination), delivery));
  EXPECT_THAT(Rows(destination), ElementsAre("a1", "a2", "b1", "b2"));
  EXPECT_THAT(Must(InspectTable(WriteTo(destination))),
              ElementsAre(HasSubstr("<a>"), HasSubstr("<b>")));
  EXPECT_THAT(Must(InspectTable(WriteTo(destination, kOverwrite))), IsEmpty());

  temp.Write("t_quarantine/another-table.parquet", "other");
  Must(Load(WriteTo(destination, kOverwrite), "c"));
  EXPECT_THAT(Must(InspectTable(WriteTo(destination))), ElementsAre(HasSubstr("<c>")));
  EXPECT_THAT(Tree(destination),
              ElementsAre("_ingate", "_ingate/lock", "_ingate/runs", "_ingate/runs/00000001-r.json",
                          "_ingate/runs/00000002-r.json", "_ingate/runs/00000003-r.json",
                          "_ingate/staging", "day=all", "day=all/part-00000003-r-00000.parquet",
                          "day=c", "day=c/part-00000003-r-00001.parquet"));
  EXPECT_THAT(Rows(rejects), ElementsAre("c", "other"));
  EXPECT_THAT(Tree(rejects + "/_ingate/superseded"),
              ElementsAre("part-00000001-r-00000", "part-00000002-r-00000"));
}

TEST_F(TableTest, EveryFaultLeavesOldOrNewAndTheNextRunConverges) {
  struct Case {
    WriteMode mode;
    Names old_rows;
    Names new_rows;
    Names new_rejects;
  };
  for (const auto& [mode, old_rows, new_rows, new_rejects] :
       {Case{kAppend, {}, {"b1", "b2"}, {"b"}},
        Case{kAppend, {"a1", "a2"}, {"a1", "a2", "b1", "b2"}, {"a", "b"}},
        Case{kOverwrite, {"a1", "a2"}, {"b1", "b2"}, {"b"}}}) {
    for (const Fault fault : {Fault::kFailOnce, Fault::kFailFromThenOn, Fault::kDie}) {
      int step = 0;
      for (bool struck = true; struck; ++step) {
        SCOPED_TRACE(testing::Message() << "fault " << static_cast<int>(fault) << " step " << step);
        const TempFolder lake;
        const std::string table = lake / "t";
        if (!old_rows.empty()) Must(Load(WriteTo(table), "a"));
        Status status = Interrupted();
        struck = LoadWithFault(WriteTo(table, mode), "b", fault, step, &status);

        const Names held = Must(InspectTable(WriteTo(table)));
        const bool committed = !held.empty() && held.back().find("<b>") != std::string::npos;
        if (fault != Fault::kDie) {
          EXPECT_EQ(committed, status.ok() || status.message().starts_with("[COMMITTED_NOT"));
        }
        if (!committed) {
          EXPECT_EQ(Rows(table), old_rows);
        }
        EXPECT_THAT(Rows(table), testing::AnyOf(IsSupersetOf(old_rows), IsSupersetOf(new_rows)));
        EXPECT_THAT(Rows(table), IsSubsetOf({"a1", "a2", "b1", "b2"}));

        // Recovery may itself be killed, again and again.
        const auto recover = [&](int at) {
          ArmFault(Fault::kDie, at);
          return Transaction::Begin(WriteTo(table)).status();
        };
        for (int at = 1; at < 12; at += 3) ExitStatusOf(Spawn([&] { return recover(at); }));
        Must(Transaction::Begin(WriteTo(table)));
        EXPECT_EQ(Rows(table), committed ? new_rows : old_rows);
        EXPECT_EQ(Exists(table + "/day=b"), committed);
        EXPECT_THAT(Tree(table + "/_ingate/staging"), IsEmpty());
        EXPECT_THAT(Tree(table + "_quarantine/_ingate/staging"), IsEmpty());

        Must(Load(WriteTo(table, committed ? kAppend : mode), "b"));
        EXPECT_EQ(Rows(table), new_rows);
        ASSERT_EQ(Rows(table + "_quarantine"), new_rejects);
      }
      EXPECT_GT(step, 20);
    }
  }
}

TEST_F(TableTest, SyncsWhatEachStageReliesOnAndNoMore) {
  Must(Load(WriteTo(destination), "a"));
  Status status;
  LoadWithFault(WriteTo(destination), "b", Fault::kNone, 0, &status);
  std::vector<std::multiset<std::string>> waves;
  bool in_wave = false;
  for (const std::string& step : StepsTaken()) {
    const bool is_sync = step.starts_with("fsync");
    if (is_sync && !in_wave) waves.emplace_back();
    if (is_sync) waves.back().insert(step.substr(("fsync " + destination).size() - 1));
    in_wave = is_sync;
  }
  EXPECT_THAT(
      waves,
      ElementsAre(
          ElementsAre("t/_ingate/staging", "t/_ingate/staging/00000002-r",
                      "t/_ingate/staging/00000002-r/clean", "t/_ingate/staging/00000002-r/record",
                      "t_quarantine/_ingate/staging", "t_quarantine/_ingate/staging/00000002-r"),
          ElementsAre("t/_ingate/runs"), ElementsAre("t", "t/day=all", "t/day=b", "t_quarantine")));

  LoadWithFault(WriteTo(temp / "new/t"), "a", Fault::kNone, 0, &status);
  for (const char* parent : {"new", "new/t", "new/t/_ingate", "new/t_quarantine/_ingate"}) {
    EXPECT_THAT(StepsTaken(), Contains("fsync " + temp / parent));
  }
}

TEST_F(TableTest, RacingRunsLoadEachDeliveryOnce) {
  std::vector<pid_t> children;
  children.reserve(6);
  for (int i = 0; i < 6; ++i) {
    children.push_back(Spawn([&] {
      // Runs that record nothing remove the lock file under those that wait for it.
      for (int n = 0; n < 5; ++n) ARROW_RETURN_NOT_OK(Transaction::Begin(WriteTo(destination)));
      for (int n = 0; n < 3; ++n) {
        ARROW_RETURN_NOT_OK(Load(WriteTo(destination), std::string(1, "abc"[(i + n) % 3])));
      }
      return Status::OK();
    }));
  }
  for (const pid_t child : children) EXPECT_EQ(ExitStatusOf(child), 0);
  EXPECT_THAT(Rows(destination), ElementsAre("a1", "a2", "b1", "b2", "c1", "c2"));
  EXPECT_THAT(Rows(rejects), ElementsAre("a", "b", "c"));
}

TEST_F(TableTest, AStopEndsAWaitOrForestallsACommit) {
  std::atomic<bool> stop = false;
  int waits = 0;
  TableWrite write = WriteTo(destination);
  write.stop = StopToken(&stop);
  write.on_wait = [&] { stop = ++waits > 0; };
  auto holder = Must(Transaction::Begin(write));
  EXPECT_THAT(Transaction::Begin(write), FailsWith(ErrorKind::kInterrupted, ""));
  EXPECT_EQ(waits, 1);

  std::ofstream(Must(holder->StageClean()) + "/0") << "a";
  Must(holder->StageQuarantine());
  EXPECT_THAT(holder->Commit({{"0", "day=a"}}, {}, "{}"), FailsWith(ErrorKind::kInterrupted, ""));
  holder.reset();
  EXPECT_THAT(Tree(temp.path()), IsEmpty());
}

TEST_F(TableTest, ARecordAloneHoldsNoRows) {
  TableWrite write = WriteTo(destination);
  EXPECT_FALSE(Must(Transaction::Begin(write))->needs_a_file());
  write.partition_by = {};
  auto transaction = Must(Transaction::Begin(write));
  EXPECT_TRUE(transaction->needs_a_file());
  std::ofstream(Must(transaction->StageQuarantine()) + "/0") << "a";
  EXPECT_THAT(Tree(Must(transaction->StageQuarantine())), IsEmpty());
  Must(transaction->RecordOnly("{\"path\": \"\\\\x\xff\"}"));
  transaction.reset();
  EXPECT_EQ(ReadFile(destination + "/_ingate/runs/00000001-r.json"),
            "{\n  \"path\": \"\\\\x\\\\xFF\",\n  \"format_version\": 1\n}\n");
  EXPECT_THAT(Must(InspectTable(write)), IsEmpty());
  EXPECT_FALSE(Exists(rejects));

  Must(Load(write, "a"));
  EXPECT_FALSE(Must(Transaction::Begin(write))->needs_a_file());
  write.mode = kOverwrite;
  EXPECT_TRUE(Must(Transaction::Begin(write))->needs_a_file());
}

TEST_F(TableTest, AnEmptiedTableStartsAgain) {
  Must(Load(WriteTo(destination), "a"));
  for (const char* partition : {"/day=all", "/day=a"}) fs::remove_all(destination + partition);
  EXPECT_THAT(Must(InspectTable(WriteTo(destination))), IsEmpty());
  for (const char* delivery : {"b", "a"}) Must(Load(WriteTo(destination), delivery));
  EXPECT_THAT(Rows(destination), ElementsAre("a1", "a2", "b1", "b2"));
  EXPECT_THAT(Rows(rejects), ElementsAre("a", "b"));
}

TEST_F(TableTest, ACopyLeavesTheOriginalAlone) {
  Must(Load(WriteTo(destination), "a"));
  for (const bool committed : {false, true}) {
    Must(Transaction::Begin(WriteTo(destination)));
    KillAtCommit("b", committed);
    const Names before = Tree(rejects);
    const TempFolder other;
    fs::copy(destination, other / "copy", fs::copy_options::recursive);
    fs::copy(destination, other / "sharing", fs::copy_options::recursive);
    fs::copy(rejects, other / "copy_quarantine", fs::copy_options::recursive);

    Must(Transaction::Begin(WriteTo(other / "copy")));
    EXPECT_EQ(Rows(other / "copy_quarantine"), committed ? Names({"a", "b"}) : Names({"a"}));
    Must(Load(WriteTo(other / "copy", kOverwrite), "c"));
    EXPECT_THAT(Rows(other / "copy_quarantine"), ElementsAre("c"));

    TableWrite sharing = WriteTo(other / "sharing", kOverwrite);
    sharing.quarantine = rejects;
    sharing.run_id = "s";
    Must(Must(Transaction::Begin(sharing))->Commit({}, {}, "{}"));
    EXPECT_EQ(Tree(rejects), before);
  }
}

TEST_F(TableTest, RecoveryFindsTheQuarantineThatTheRunUsed) {
  Must(Load(WriteTo(destination), "a"));
  KillAtCommit("b", /*committed=*/true);
  TableWrite write = WriteTo(destination);
  write.quarantine = temp / "elsewhere";
  fs::rename(rejects, temp / "unmounted");
  EXPECT_THAT(Transaction::Begin(write), FailsWith(ErrorKind::kCouldNotRun, "Neither staged"));
  fs::rename(temp / "unmounted", rejects);
  Must(Transaction::Begin(write));
  EXPECT_THAT(Rows(rejects), ElementsAre("a", "b"));
}

TEST_F(TableTest, PathsNeedNotBeUtf8) {
  const std::string table = temp / "caf\xe9";
  Must(Load(WriteTo(table), "\xff"));
  Must(Load(WriteTo(table, kOverwrite), "b"));
  EXPECT_THAT(Rows(table), ElementsAre("b1", "b2"));
  EXPECT_THAT(Rows(table + "_quarantine"), ElementsAre("b"));
}

TEST_F(TableTest, RefusesRecordsThatItCannotTrust) {
  Must(Load(WriteTo(destination), "a"));
  std::string escaping = ReadFile(destination + "/_ingate/runs/00000001-r.json");
  escaping.insert(escaping.find("day=all"), "../");
  for (const auto& [record, text] : std::vector<std::pair<std::string, std::string>>{
           {R"({"format_version": 2})", "00000002-x.json has format_version 2"},
           {R"({"format_version": 1, "commit": {}})", "00000002-x.json is damaged"},
           {"", "00000002-x.json is damaged"},
           {escaping, "not a path within"}}) {
    temp.Write("t/_ingate/runs/00000002-x.json", record);
    EXPECT_THAT(Transaction::Begin(WriteTo(destination)), FailsWith(ErrorKind::kCouldNotRun, text));
  }
}

class RefusalTest : public TableTest {
 protected:
  void ExpectRefused(const TableWrite& write, const std::string& text) {
    const Names before = Tree(temp.path());
    EXPECT_THAT(InspectTable(write), FailsWith(ErrorKind::kUsage, text));
    EXPECT_THAT(Transaction::Begin(write), FailsWith(ErrorKind::kUsage, text));
    EXPECT_EQ(Tree(temp.path()), before);
  }

  TableWrite WithSchema(const char* ddl) {
    TableWrite write = WriteTo(destination);
    write.schema = Must(ParseSchema(ddl));
    return write;
  }
};

TEST_F(RefusalTest, Places) {
  for (const std::string& quarantine : {destination + "/", destination + "/bad", temp.path()}) {
    TableWrite write = WriteTo(destination);
    write.quarantine = quarantine;
    ExpectRefused(write, "same folder or nested");
  }
  ExpectRefused(WriteTo("s3://bucket/t"), "is a URL");
  ExpectRefused(WriteTo(temp.Write("file", "")), "is a file");
  temp.Write("delta/_delta_log/0.json", "");
  ExpectRefused(WriteTo(temp / "delta"), "is a Delta table");
  temp.Write("iceberg/metadata/v1.metadata.json", "");
  ExpectRefused(WriteTo(temp / "iceberg"), "is an Iceberg table");
}

TEST_F(RefusalTest, OverwritesOfWhatIsNotATable) {
  Must(Load(WriteTo(destination), "a"));
  TableWrite write = WriteTo(destination, kOverwrite);
  write.source_paths = {temp.Write("t/_in/a.csv", "")};
  ExpectRefused(write, "a.csv, which is a source");
  temp.Write("t/day=a/notes.txt", "");
  ExpectRefused(WriteTo(destination, kOverwrite), "day=a/notes.txt, which is not a Parquet file");
  temp.Write("lake/orders/a.parquet", "");
  ExpectRefused(WriteTo(temp / "lake", kOverwrite), "is not one table");
}

TEST_F(RefusalTest, AppendsOfAnotherShape) {
  Must(Load(WriteTo(destination), "a"));
  Must(InspectTable(WithSchema("id INT, name STRING NOT NULL, day STRING")));
  ExpectRefused(WithSchema("id BIGINT, note STRING, day STRING"),
                R"("id" is INT in the table and BIGINT in this run, "note" is not in the table, )"
                R"("name" is only in the table)");
  ExpectRefused(WithSchema("name STRING, id INT, day STRING"), R"(column 1 is "id" in the table)");
  TableWrite write = WriteTo(destination);
  write.partition_by = {};
  ExpectRefused(write, "the table is partitioned by day, and this run is not partitioned");
}

TEST_F(RefusalTest, AppendsOfAnotherNestedShape) {
  Must(
      Load(WithSchema("day STRING, a ARRAY<STRUCT<`x y`: INT NOT NULL, m: MAP<INT, DATE>>>"), "a"));
  Must(InspectTable(WithSchema("day STRING, a ARRAY<STRUCT<`x y`: INT, m: MAP<INT, DATE>>>")));
  ExpectRefused(WithSchema("day STRING, a ARRAY<STRUCT<z: INT, m: MAP<INT, STRING>>>"),
                R"("a[].z" is not in the table, "a[].m[].value" is DATE in the table and STRING )"
                R"(in this run, "a[].x y" is only in the table)");
  ExpectRefused(WithSchema("day STRING, a ARRAY<STRUCT<m: MAP<INT, DATE>, `x y`: INT>>"),
                R"(field 1 is "a[].x y" in the table and "a[].m" in this run)");
}

TEST_F(RefusalTest, AppendsToAnotherProgramsNestedColumns) {
  using parquet::Repetition;
  using parquet::schema::GroupNode;
  parquet::schema::NodePtr node = parquet::schema::Int96("at");
  std::string ddl = "TIMESTAMP";
  for (int depth = 0; depth < kMaxNesting; ++depth) {
    node = GroupNode::Make("a", Repetition::OPTIONAL,
                           {GroupNode::Make("list", Repetition::REPEATED, {node})},
                           parquet::LogicalType::List());
    ddl.insert(0, "ARRAY<").append(">");
  }
  const auto root = GroupNode::Make("schema", Repetition::REQUIRED, {node});
  parquet::ParquetFileWriter::Open(
      Must(arrow::io::FileOutputStream::Open(temp.Write("t/day=1/0.parquet", ""))),
      std::static_pointer_cast<GroupNode>(root))
      ->Close();
  Must(InspectTable(WithSchema(("day INT, a " + ddl).c_str())));
  ExpectRefused(WithSchema("day INT, a INT"), R"("a" is ARRAY<ARRAY<)");
}

TEST_F(RefusalTest, AppendsToAnotherProgramsFolder) {
  const std::string file = temp.Write("t/d%61y=1/0.parquet", "not Parquet");
  temp.Write("t/d%61y=1/.0.parquet.crc", "");
  ExpectRefused(WriteTo(destination), "cannot be read as Parquet");

  using parquet::schema::GroupNode;
  const auto root = GroupNode::Make("schema", parquet::Repetition::REQUIRED,
                                    {parquet::schema::Int32("id"), parquet::schema::Int96("at")});
  parquet::ParquetFileWriter::Open(Must(arrow::io::FileOutputStream::Open(file)),
                                   std::static_pointer_cast<GroupNode>(root))
      ->Close();
  ExpectRefused(WriteTo(destination), R"("at" is only in the table)");
  Must(InspectTable(WithSchema("id INT, day DATE, at TIMESTAMP")));

  Must(Load(WriteTo(destination, kOverwrite), "a"));
  EXPECT_FALSE(Exists(ParentOf(file)));
}

}  // namespace
}  // namespace ingate
