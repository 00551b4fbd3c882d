/* graphs.c: the double's graphs, which are chains of kernels. */
#include "double.h"

#include <stdlib.h>
#include <string.h>

struct CUgraphNode_st {
  CUgraphNode next;
  DriverKernelNode kernel;
  HybContext context;
  _Alignas(16) uint8_t arguments[];
};

struct CUgraph_st {
  CUgraphNode first, last;
};

struct CUgraphExec_st {
  struct CUgraph_st chain;
};

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
  DOUBLE_MAY_FAIL();
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  *graph = calloc(1, sizeof **graph);
  if (*graph == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  cuda_double_counts.objects++;
  return CUDA_SUCCESS;
}

CUresult cuGraphAddKernelNode_v2(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                                 const CUDA_KERNEL_NODE_PARAMS *parameters) {
  DOUBLE_MAY_FAIL();
  const DriverKernelNode *kernel = (const void *)parameters;
  if (count != (graph->last != NULL) || (count > 0 && dependencies[0] != graph->last)) return CUDA_ERROR_INVALID_VALUE;
  *node = calloc(1, sizeof **node + kernel->function->arguments_size);
  if (*node == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  (*node)->kernel = *kernel;
  (*node)->context = *(const HybContext *)kernel->parameters[0];
  memcpy((*node)->arguments, kernel->parameters[1], kernel->function->arguments_size);
  *(graph->last != NULL ? &graph->last->next : &graph->first) = *node;
  graph->last = *node;
  return CUDA_SUCCESS;
}

/* It takes the graph's nodes, so a graph serves once. */
CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph, unsigned long long flags) {
  DOUBLE_MAY_FAIL();
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  *executable = malloc(sizeof **executable);
  if (*executable == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  cuda_double_counts.objects++;
  (*executable)->chain = *graph;
  *graph = (struct CUgraph_st){0};
  cuda_double_counts.graphs_made++;
  return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  DOUBLE_MAY_FAIL();
  cuda_double_counts.graph_launches++;
  CUresult result = CUDA_SUCCESS;
  for (CUgraphNode node = executable->chain.first; node != NULL && result == CUDA_SUCCESS; node = node->next) {
    DriverKernelNode kernel = node->kernel;
    kernel.parameters = (void *[]){&node->context, node->arguments};
    result = double_launch(&kernel, stream);
  }
  return result;
}

static void free_nodes(CUgraphNode node) {
  while (node != NULL) {
    CUgraphNode next = node->next;
    free(node);
    node = next;
  }
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  DOUBLE_MAY_REFUSE_RELEASE(0);
  cuda_double_counts.objects--;
  free_nodes(executable->chain.first);
  free(executable);
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
  DOUBLE_MAY_REFUSE_RELEASE(0);
  cuda_double_counts.objects--;
  free_nodes(graph->first);
  free(graph);
  return CUDA_SUCCESS;
}
