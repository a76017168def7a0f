import java.io.File;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** Starts a name node and a data node on loopback, in a folder, and runs a main class with that folder and their URL. */
public class WithCluster {
    public static void main(String[] arguments) throws Exception {
        int status = 0;
        try {
            MiniDFSCluster cluster =
                    new MiniDFSCluster.Builder(new Configuration(), new File(arguments[1], "hdfs")).build();
            String[] passed = {arguments[1], "hdfs://127.0.0.1:" + cluster.getNameNodePort()};
            Class.forName(arguments[0]).getMethod("main", String[].class).invoke(null, (Object) passed);
        } catch (Throwable e) {
            e.printStackTrace();
            status = 1;
        }
        Runtime.getRuntime().halt(status);
    }
}
