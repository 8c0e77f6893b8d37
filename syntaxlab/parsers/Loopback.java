// Starts a Java program so that its HTTP servers listen on the loopback address alone.
// CoreNLP's server listens on every address, and has no option against that.
// Usage: java --add-opens jdk.httpserver/com.sun.net.httpserver.spi=ALL-UNNAMED Loopback.java CLASS ARGUMENT...

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsServer;
import com.sun.net.httpserver.spi.HttpServerProvider;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;

public class Loopback {
    static InetSocketAddress local(InetSocketAddress address) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), address.getPort());
    }

    public static void main(String[] arguments) throws Exception {
        HttpServerProvider usual = HttpServerProvider.provider();
        Field provider = HttpServerProvider.class.getDeclaredField("provider");
        provider.setAccessible(true);
        provider.set(null, new HttpServerProvider() {
            public HttpServer createHttpServer(InetSocketAddress address, int backlog) throws IOException {
                return usual.createHttpServer(local(address), backlog);
            }

            public HttpsServer createHttpsServer(InetSocketAddress address, int backlog) throws IOException {
                return usual.createHttpsServer(local(address), backlog);
            }
        });
        Object rest = Arrays.copyOfRange(arguments, 1, arguments.length);
        Class.forName(arguments[0]).getMethod("main", String[].class).invoke(null, rest);
    }
}
